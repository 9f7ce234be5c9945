//! Collections as a fixed row of items, each of which may be absent.

use super::Lowering;
use super::ir::{Binary, FALSE, Flow, Id, TRUE, ZERO};
use super::symbol::{Collection, Item, Pick, Sort, Symbol};
use crate::language::eval::{Domain, List, Map, Value};

/// The longest collection that is taken item by item.
pub(super) const MOST_ITEMS: usize = 1024;

/// What an item is sorted by.
#[derive(Clone, Copy)]
enum Key {
    Int,
    /// Of a cell of the board.
    Index,
    /// Both, which are nearer to 0 than this.
    Coordinates(i64),
}

impl Lowering<'_> {
    pub(super) fn bounds(&mut self, symbol: &Symbol) -> Option<(Id, Id)> {
        let end = |value: &Value, which: usize| {
            if let Value::List(List::Range(low, high)) = value { Some([*low, *high][which]) } else { None }
        };
        match symbol {
            Symbol::Range(low, high) => Some((*low, *high)),
            _ => Some((self.tabled(symbol, |value| end(value, 0))?, self.tabled(symbol, |value| end(value, 1))?)),
        }
    }

    /// The items of a collection. Those of a set may come in any order, and more than once.
    pub(super) fn loose_items(&mut self, symbol: &Symbol) -> Option<Vec<Item>> {
        match symbol {
            Symbol::Constant(known) => {
                (known.len() <= MOST_ITEMS).then(|| known.items().map(|item| (TRUE, Symbol::of(item))).collect())
            }
            Symbol::Items(_, items) => Some(items.to_vec()),
            Symbol::Pick(pick) if !pick.values().any(|option| matches!(option, Value::Map(_))) => {
                let longest = pick
                    .values()
                    .map(Value::len)
                    .max()
                    .filter(|longest| *longest <= MOST_ITEMS && longest * pick.options.len() <= 1 << 20)?;
                let item = |position: usize| {
                    let present = self.lookup(pick, |option| Some((position < option.len()).into()))?;
                    Some((present, self.settled(Symbol::Pick(pick.map(|option| option.item(position))))))
                };
                (0..longest).map(item).collect()
            }
            Symbol::Range(low, high) => {
                let count = self
                    .ir
                    .range(*high)
                    .1
                    .checked_sub(self.ir.range(*low).0)
                    .filter(|gap| *gap < 256 && self.ir.range(*low).1 < i64::MAX - 256)?
                    + 1;
                let item = |offset: i64| {
                    let int = self.ir.add(*low, offset);
                    (self.ir.at_most(int, *high), Symbol::Int(int))
                };
                Some((0..count).map(item).collect())
            }
            Symbol::Mask(words, domain) if domain.len() <= MOST_ITEMS as u64 => Some(
                (0..domain.len())
                    .map(|code| {
                        (
                            self.ir.field(words[code as usize / 64], code as i64 % 64, 1),
                            Symbol::Constant(domain.value(code)),
                        )
                    })
                    .collect(),
            ),
            _ => None,
        }
    }

    /// The items of a collection, in its order.
    pub(super) fn items(&mut self, symbol: &Symbol) -> Option<Vec<Item>> {
        match symbol {
            Symbol::Items(Collection::Bag, items) => self.sorted_items(items, true),
            Symbol::Group(_) | Symbol::Piece(..) => self.members(symbol, true),
            _ => self.loose_items(symbol),
        }
    }

    /// The items, if all are sure to be there.
    pub(super) fn whole_items(&mut self, symbol: &Symbol) -> Option<Vec<Symbol>> {
        self.items(symbol)?
            .into_iter()
            .map(|(present, item)| (self.ir.value(present) == Some(1)).then_some(item))
            .collect()
    }

    /// The items, with the absent ones last.
    pub(super) fn packed_items(&mut self, symbol: &Symbol) -> Option<Vec<Item>> {
        let items = self.items(symbol)?;
        if items.iter().rev().skip(1).all(|item| self.ir.value(item.0) == Some(1))
            || matches!(symbol, Symbol::Pick(_) | Symbol::Range(..))
        {
            return Some(items);
        }
        let count = Some(self.count(&items)).filter(|_| items.len() <= 32)?;
        let item = |position: usize| {
            let position = self.ir.constant(position as i64);
            Some((self.ir.less(position, count), self.item_at(&items, position)?))
        };
        (0..items.len()).map(item).collect()
    }

    /// Ascending, for ints, cells and directions.
    pub(super) fn sorted_items(&mut self, items: &[Item], distinct: bool) -> Option<Vec<Item>> {
        let Some(sort) = items.first().map(|item| item.1.sort()).filter(|_| items.len() > 1) else {
            return Some(items.to_vec());
        };
        let (mut keys, form) =
            Some(items).filter(|items| items.len() <= 128).and_then(|items| self.sort_keys(items, sort))?;
        let absent = keys.iter().map(|key| self.ir.range(*key).1).max()?.checked_add(1)?;
        keys.iter_mut().zip(items).for_each(|(key, item)| *key = self.ir.select(item.0, *key, absent));
        self.sort(&mut keys);
        let item = |position: usize| {
            let is_new =
                if distinct && position > 0 { self.ir.unequal(keys[position], keys[position - 1]) } else { TRUE };
            let (is_there, key) = (self.ir.less(keys[position], absent), self.ir.min(keys[position], absent - 1));
            let item = match form {
                Key::Int => Symbol::Int(key),
                Key::Index => Symbol::Cell(self.on_board(key)),
                Key::Coordinates(reach) => {
                    let (row, col) = self.divide_by(key, 2 * reach);
                    let col = self.ir.subtract(col, reach);
                    if sort == Sort::Cell { Symbol::Cell(self.place_at(row, col)) } else { Symbol::Direction(row, col) }
                }
            };
            (self.ir.and(is_there, is_new), item)
        };
        Some((0..keys.len()).map(item).collect())
    }

    /// An int for each item, in the same order as the items.
    fn sort_keys(&mut self, items: &[Item], sort: Sort) -> Option<(Vec<Id>, Key)> {
        if sort == Sort::Int {
            return Some((items.iter().map(|item| self.scalar(&item.1)).collect::<Option<_>>()?, Key::Int));
        }
        let index = |(_, item): &Item| {
            self.place(item)
                .filter(|place| sort == Sort::Cell && self.ir.value(place.inside) == Some(1))
                .map(|place| self.index_of(place))
        };
        if let Some(indices) = items.iter().map(index).collect() {
            return Some((indices, Key::Index));
        }
        let points = items.iter().map(|item| self.coordinates(&item.1)).collect::<Option<Vec<(Id, Id)>>>()?;
        let ends =
            points.iter().flat_map(|point| [point.0, point.1]).flat_map(|id| <[i64; 2]>::from(self.ir.range(id)));
        let reach = (ends.map(i64::unsigned_abs).max().filter(|most| *most < 1 << 30)? + 1).next_power_of_two() as i64;
        let key = |(row, col): (Id, Id)| {
            let (high, low) = (self.ir.multiply(row, 2 * reach), self.ir.add(col, reach));
            self.ir.add(high, low)
        };
        Some((points.into_iter().map(key).collect(), Key::Coordinates(reach)))
    }

    pub(super) fn count(&mut self, items: &[Item]) -> Id {
        items.iter().fold(ZERO, |count, item| self.ir.add(count, item.0))
    }

    /// `yes` or `no`, with no branch.
    pub(super) fn selected(&mut self, condition: Id, yes: &Symbol, no: &Symbol) -> Option<Symbol> {
        if let Some(known) = self.ir.value(condition) {
            return Some(if known == 1 { yes } else { no }.clone());
        }
        let here = self.ir.at;
        let form = self.common_form(&[(here, yes.clone()), (here, no.clone())])?;
        let (yes, no) = (self.parts(&form, Some(yes))?, self.parts(&form, Some(no))?);
        let parts: Vec<Id> = yes.into_iter().zip(no).map(|(yes, no)| self.ir.select(condition, yes, no)).collect();
        Some(self.assembled(&form, &mut parts.into_iter()))
    }

    /// The first item that is there, if there is one.
    pub(super) fn first_of(&mut self, items: &[Item]) -> Option<Symbol> {
        let items: Vec<&Item> = items.iter().filter(|item| item.0 != FALSE).collect();
        let (last, earlier) = items.split_last()?;
        earlier.iter().rev().try_fold(last.1.clone(), |later, (present, item)| self.selected(*present, item, &later))
    }

    pub(super) fn first_or_missing(&mut self, items: &[Item]) -> Flow<Symbol> {
        let any = items.iter().fold(FALSE, |any, item| self.ir.or(any, item.0));
        self.missing_unless(any)?;
        let first = self.first_of(items);
        self.needed(first)
    }

    /// `position` must be less than their count.
    fn item_at(&mut self, items: &[Item], position: Id) -> Option<Symbol> {
        let mut before = ZERO;
        let mut is_it = |(present, item): &Item| {
            let is_next = self.ir.equal(before, position);
            before = self.ir.add(before, *present);
            (self.ir.and(*present, is_next), item.clone())
        };
        let candidates: Vec<Item> = items.iter().map(&mut is_it).collect();
        self.first_of(&candidates).or_else(|| items.first().map(|item| item.1.clone()))
    }

    /// Bails out unless `position` is from 0 to below `length`.
    pub(super) fn position_in(&mut self, position: &Symbol, length: Id) -> Flow<Id> {
        let position = self.need_scalar(position)?;
        let is_inside = self.ir.below(position, length);
        self.ir.bail_unless(is_inside)?;
        Ok(self.ir.here_in(position, (0, self.ir.range(length).1 - 1)))
    }

    pub(super) fn index(&mut self, collection: &Symbol, key: &Symbol) -> Option<Flow<Symbol>> {
        let found = |this: &mut Self, (is_key, value): (Id, Symbol)| Some(this.missing_unless(is_key).map(|()| value));
        match collection {
            Symbol::Constant(Value::Map(map)) => {
                let Map::Entries(entries) = &**map else {
                    return self
                        .place(key)
                        .and_then(|place| self.look_in_map(map, place))
                        .and_then(|entry| found(self, entry));
                };
                let (is_key, index) =
                    self.encoded(&Domain::Values(entries.iter().map(|entry| entry.0.clone()).collect()), key)?;
                found(
                    self,
                    (
                        is_key,
                        Symbol::Pick(Pick {
                            index,
                            first: 0,
                            options: entries.iter().map(|entry| Some(entry.1.clone())).collect(),
                        }),
                    ),
                )
            }
            Symbol::Constant(known) if known.len() <= 1 << 22 => {
                let length = self.ir.constant(known.len() as i64);
                Some(
                    self.position_in(key, length).map(|index| {
                        Symbol::Pick(Pick { index, first: 0, options: known.items().map(Some).collect() })
                    }),
                )
            }
            Symbol::Items(..) | Symbol::Range(..) => {
                let items = self.items(collection)?;
                let length = self.count(&items);
                Some(self.position_in(key, length).and_then(|position| {
                    let item = self.item_at(&items, position);
                    self.needed(item)
                }))
            }
            _ => None,
        }
    }

    pub(super) fn replaced(&mut self, list: &Symbol, position: &Symbol, new: &Symbol) -> Option<Flow<Symbol>> {
        let items = self.whole_items(list)?;
        let length = self.ir.constant(items.len() as i64);
        Some(self.position_in(position, length).and_then(|position| {
            let item = |(own, old): (usize, &Symbol)| {
                let is_it = self.ir.equal(position, own as i64);
                Some((TRUE, self.selected(is_it, new, old)?))
            };
            let items = items.iter().enumerate().map(item).collect::<Option<Vec<Item>>>();
            Ok(Symbol::Items(Collection::List, self.needed(items)?.into()))
        }))
    }

    /// `index(collection, wanted)`.
    pub(super) fn find(&mut self, items: &[Item], wanted: &Symbol) -> Option<Flow<Symbol>> {
        let mut before = ZERO;
        let candidate = |(present, item): &Item| {
            let (same, position) = (self.equal(wanted, item)?, before);
            before = self.ir.add(before, *present);
            Some((self.ir.and(*present, same), Symbol::Int(position)))
        };
        let candidates = items.iter().map(candidate).collect::<Option<Vec<Item>>>()?;
        Some(self.first_or_missing(&candidates))
    }

    pub(super) fn sum(&mut self, items: &[Item]) -> Flow<Symbol> {
        let add = |sum: Id, (present, item): &Item| {
            let int = self.need_scalar(item)?;
            let part = self.ir.select(*present, int, 0);
            self.checked(Binary::Add, sum, part)
        };
        items.iter().try_fold(ZERO, add).map(Symbol::Int)
    }

    /// The least item, or the greatest.
    pub(super) fn extreme(&mut self, items: &[Item], greatest: bool) -> Option<Flow<Symbol>> {
        let Some((first, rest)) = items.split_first() else { return Some(self.first_or_missing(&[])) };
        let best = rest.iter().try_fold(first.clone(), |best, item| self.better(&best, item, greatest))?;
        Some(self.first_or_missing(&[best]))
    }

    /// The lesser of two items, or the greater, of those that are there.
    pub(super) fn better(&mut self, (any, best): &Item, (present, item): &Item, greatest: bool) -> Option<Item> {
        if (*any, *present, item.sort()) == (TRUE, TRUE, Sort::Int) {
            let (a, b) = (self.scalar(best)?, self.scalar(item)?);
            return Some((TRUE, Symbol::Int(self.ir.binary(if greatest { Binary::Max } else { Binary::Min }, a, b))));
        }
        let is_better = if greatest { self.less(best, item)? } else { self.less(item, best)? };
        let wins = self.ir.select(*any, is_better, TRUE);
        let wins = self.ir.and(*present, wins);
        Some((self.ir.or(*any, *present), self.selected(wins, item, best)?))
    }
}
