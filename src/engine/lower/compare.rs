//! Equality, order and membership. Each gives `None` for what is not compiled.

use super::Lowering;
use super::ir::{FALSE, Id, TRUE};
use super::symbol::{GuardedItem, Pick, Symbol, ValueKind};
use crate::language::check::Op;
use crate::language::eval::{Domain, List, Set, Value};

/// The most pairs of elements that are compared to see whether two sets are equal.
const MOST_PAIRS: usize = 4096;
/// The longest collection that is searched item by item.
const SHORT: usize = 8;
/// On a board of at most this many cells, a set of them is worth a byte for each.
const SMALL_BOARD: usize = 1 << 16;

impl Lowering<'_> {
    pub(super) fn test(&mut self, op: Op, arguments: &[Symbol]) -> Option<Id> {
        let opposite = match (op, arguments) {
            (Op::Equal, [a, b]) => return self.equal(a, b),
            (Op::Less, [a, b]) | (Op::Greater, [b, a]) => return self.less(a, b),
            (Op::In, [item, collection]) => return self.contains(collection, item),
            (Op::Any, [bools]) => return self.contains(bools, &Symbol::known_bool(true)),
            (Op::Not, [a]) => self.scalar(a)?,
            (Op::GreaterEqual, [a, b]) | (Op::LessEqual, [b, a]) => self.less(a, b)?,
            (Op::All, [bools]) => self.contains(bools, &Symbol::known_bool(false))?,
            _ => return None,
        };
        Some(self.ir.not(opposite))
    }

    pub(super) fn equal(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        if let (Symbol::Constant(known), other) | (other, Symbol::Constant(known)) = (a, b)
            && other.is_tabled()
        {
            return self.tabled(other, |value| Some((value == known).into()));
        }
        match a.kind() {
            _ if matches!((a, b), (Symbol::Text(_), _) | (_, Symbol::Text(_))) => self.equal_texts(a, b),
            ValueKind::Int | ValueKind::Bool => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(self.ir.equal(a, b))
            }
            ValueKind::Cell => self.equal_indices(a, b).or_else(|| self.equal_coordinates(a, b)),
            ValueKind::Direction => self.equal_coordinates(a, b),
            _ if let (Symbol::Mask(words, domain), other) | (other, Symbol::Mask(words, domain)) = (a, b) => {
                self.equal_to_mask(words, domain, other)
            }
            ValueKind::Set => self.equal_sets(a, b),
            ValueKind::List => self.equal_lists(a, b),
            ValueKind::Tuple => self.equal_tuples(a, b),
            ValueKind::Map | ValueKind::Other => self.equal_picks(a, b),
        }
    }

    /// For two cells of which one is sure to be on the board.
    fn equal_indices(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (a, b) = (self.cell(a)?, self.cell(b)?);
        if !self.ir.is_true(a.inside) && !self.ir.is_true(b.inside) {
            return None;
        }
        let same = self.ir.equal(a.index, b.index);
        Some(self.ir.all([a.inside, b.inside, same]))
    }

    fn equal_coordinates(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (a, b) = (self.coordinates(a)?, self.coordinates(b)?);
        let both = [self.ir.equal(a.0, b.0), self.ir.equal(a.1, b.1)];
        Some(self.ir.all(both))
    }

    fn equal_tuples(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (a, b) = (self.all_parts(a)?, self.all_parts(b).filter(|_| b.kind() == ValueKind::Tuple)?);
        let same = a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).collect::<Option<Vec<Id>>>()?;
        Some(self.ir.all(same))
    }

    fn equal_to_mask(&mut self, words: &[Id], domain: &Domain, other: &Symbol) -> Option<Id> {
        let (others, fits) = self.mask(other, domain)?;
        let mut conditions: Vec<Id> = words.iter().zip(others).map(|(a, b)| self.ir.equal(*a, b)).collect();
        conditions.push(fits);
        Some(self.ir.all(conditions))
    }

    fn equal_sets(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (own, others) = (self.loose_items(a)?, self.loose_items(b)?);
        if own.len() * others.len() > MOST_PAIRS && !a.is_tabled() && !b.is_tabled() {
            return None;
        }
        let both = [self.includes(b, &own)?, self.includes(a, &others)?];
        Some(self.ir.all(both))
    }

    fn equal_lists(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let (a, b) = (self.packed_items(a)?, self.packed_items(b)?);
        let present = |item: Option<&GuardedItem>| item.map_or(FALSE, |item| item.present);
        let mut equal = TRUE;
        for position in 0..a.len().max(b.len()) {
            let (a, b) = (a.get(position), b.get(position));
            let same_value = match (a, b) {
                (Some(a), Some(b)) => self.equal(&a.value, &b.value)?,
                _ => TRUE,
            };
            let same_presence = self.ir.equal(present(a), present(b));
            let same_if_present = self.ir.select(present(a), same_value, TRUE);
            equal = self.ir.all([same_presence, same_if_present, equal]);
        }
        Some(equal)
    }

    /// Compares their codes among the options of `a`.
    fn equal_picks(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        if !b.is_tabled() {
            return None;
        }
        let domain = Domain::of(&Value::list(a.as_pick()?.values().cloned().collect()));
        let (_, own) = self.encoded(&domain, a)?;
        let (is_in, other) = self.encoded(&domain, b)?;
        let same = self.ir.equal(own, other);
        Some(self.ir.and(is_in, same))
    }

    pub(super) fn includes(&mut self, collection: &Symbol, items: &[GuardedItem]) -> Option<Id> {
        let mut all = TRUE;
        for item in items {
            let is_in = self.contains(collection, &item.value)?;
            let holds = self.ir.select(item.present, is_in, TRUE);
            all = self.ir.and(all, holds);
        }
        Some(all)
    }

    pub(super) fn less(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        match a.kind() {
            ValueKind::Int | ValueKind::Bool => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(self.ir.less(a, b))
            }
            ValueKind::Cell | ValueKind::Direction | ValueKind::Tuple => {
                let (a, b) = (self.all_parts(a)?, self.all_parts(b)?);
                let [a, b] = [a, b].map(|parts| parts.into_iter().map(GuardedItem::always).collect::<Vec<_>>());
                self.lexically_less(&a, &b)
            }
            ValueKind::List => {
                let (a, b) = (self.packed_items(a)?, self.packed_items(b)?);
                self.lexically_less(&a, &b)
            }
            ValueKind::Other => {
                let (a, b) = (&Symbol::Pick(self.enumerated(a)?), &Symbol::Pick(self.enumerated(b)?));
                let options = Value::set([a.tabled_values(), b.tabled_values()].concat());
                let rank = |value: &Value| Some(options.position(value)? as i64);
                let (a, b) = (self.tabled(a, rank)?, self.tabled(b, rank)?);
                Some(self.ir.less(a, b))
            }
            ValueKind::Set | ValueKind::Map => None,
        }
    }

    /// In each row, the absent items come last.
    fn lexically_less(&mut self, a: &[GuardedItem], b: &[GuardedItem]) -> Option<Id> {
        let mut from_here = b.get(a.len()).map_or(FALSE, |next| next.present);
        for (a, b) in a.iter().zip(b).rev() {
            let same = self.equal(&a.value, &b.value)?;
            let less = self.less(&a.value, &b.value)?;
            let by_value = self.ir.select(same, from_here, less);
            let if_b_goes_on = self.ir.select(a.present, by_value, TRUE);
            from_here = self.ir.and(b.present, if_b_goes_on);
        }
        Some(from_here)
    }

    pub(super) fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Option<Id> {
        match collection {
            Symbol::Constant(known) if item.is_tabled() => {
                self.tabled(item, |value| Some(known.contains(value).into()))
            }
            Symbol::Constant(Value::Map(map)) if let Some(entry) = self.look_in_map(map, item) => Some(entry.present),
            Symbol::Constant(Value::List(List::Range(..))) | Symbol::Range(..) => {
                let (low, high) = self.bounds(collection)?;
                let item = self.scalar(item)?;
                let both = [self.ir.at_most(low, item), self.ir.at_most(item, high)];
                Some(self.ir.all(both))
            }
            Symbol::Constant(Value::Set(set))
                if let (Set::Cells(cells, _), Symbol::Cell(cell)) = (&**set, item)
                    && cells.frame == self.frame
                    && self.frame.cells() > SMALL_BOARD =>
            {
                Some(self.has_cell(cells, *cell))
            }
            Symbol::Constant(known)
                if known.len() > SHORT
                    && !self.is_on_small_board(item)
                    && let Some(is_in) = self.is_member(collection, item) =>
            {
                Some(is_in)
            }
            Symbol::Constant(known) => Some(self.encoded(&Domain::of(known), item)?.0),
            Symbol::Mask(words, domain) => {
                let (is_in_domain, code) = self.encoded(domain, item)?;
                let offset = self.ir.shift_right(code, 6);
                let word = self.ir.select_among(words, offset);
                let bit = self.ir.field(word, code, 1);
                Some(self.ir.and(is_in_domain, bit))
            }
            Symbol::Pick(_) if let Some((low, high)) = self.bounds(collection) => {
                self.contains(&Symbol::Range(low, high), item)
            }
            Symbol::Pick(pick) if needs_table(pick) => self.is_member(collection, item),
            _ => {
                let items = self.loose_items(collection)?;
                self.is_among(&items, item)
            }
        }
    }

    fn is_on_small_board(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Cell(_)) && (2..=SMALL_BOARD).contains(&self.frame.cells())
    }

    pub(super) fn is_among(&mut self, items: &[GuardedItem], wanted: &Symbol) -> Option<Id> {
        let mut any = FALSE;
        for item in items {
            let same = self.equal(wanted, &item.value)?;
            let is_it = self.ir.and(item.present, same);
            any = self.ir.or(any, is_it);
        }
        Some(any)
    }
}

/// Whether the collections are too long to search item by item, or are texts, which contain more than their items.
fn needs_table(collections: &Pick) -> bool {
    collections.values().any(|option| option.len() > SHORT || matches!(option, Value::Text(_)))
}
