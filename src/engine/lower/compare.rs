//! Equality, order and membership. Each gives `None` for what is not compiled.

use super::Lowering;
use super::ir::{FALSE, Id, TRUE};
use super::symbol::{Item, Sort, Symbol};
use crate::language::eval::{Domain, List, Value};

/// The most pairs of elements that are compared to see whether two sets are equal.
const MOST_PAIRS: usize = 4096;

impl Lowering<'_> {
    pub(super) fn equal(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        if let (Symbol::Constant(known), other) | (other, Symbol::Constant(known)) = (a, b)
            && let Some(equal) = self.tabled(other, |value| Some((value == known).into()))
        {
            return Some(equal);
        }
        match (a.sort(), a, b) {
            (Sort::Int | Sort::Bool, ..) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(self.ir.equal(a, b))
            }
            (Sort::Cell, ..)
                if let (Some(a), Some(b)) = (self.place(a), self.place(b))
                    && [a, b].iter().any(|place| self.ir.value(place.inside) == Some(1)) =>
            {
                let same = self.ir.equal(a.index, b.index);
                Some(self.all([a.inside, b.inside, same]))
            }
            (Sort::Cell | Sort::Direction, ..) => {
                let (a, b) = (self.coordinates(a)?, self.coordinates(b)?);
                let both = [self.ir.equal(a.0, b.0), self.ir.equal(a.1, b.1)];
                Some(self.all(both))
            }
            (_, Symbol::Mask(words, domain), other) | (_, other, Symbol::Mask(words, domain)) => {
                let (others, fits) = self.mask(other, domain)?;
                let same: Vec<Id> = words.iter().zip(others).map(|(a, b)| self.ir.equal(*a, b)).collect();
                Some(self.all(same.into_iter().chain([fits])))
            }
            (Sort::Set, ..) => {
                let (own, others) = (self.loose_items(a)?, self.loose_items(b)?);
                let is_small = own.len() * others.len() <= MOST_PAIRS || a.is_tabled() || b.is_tabled();
                let both = [self.includes(b, &own).filter(|_| is_small)?, self.includes(a, &others)?];
                Some(self.all(both))
            }
            (Sort::List, ..) => {
                let (a, b) = (self.packed_items(a)?, self.packed_items(b)?);
                let mut equal = TRUE;
                for position in 0..a.len().max(b.len()) {
                    let present = |items: &[Item]| items.get(position).map_or(FALSE, |item| item.0);
                    let same =
                        a.get(position).zip(b.get(position)).map_or(Some(TRUE), |(a, b)| self.equal(&a.1, &b.1))?;
                    let both = [self.ir.equal(present(&a), present(&b)), self.ir.select(present(&a), same, TRUE)];
                    equal = self.all(both.into_iter().chain([equal]));
                }
                Some(equal)
            }
            (_, Symbol::Pick(pick), other) => {
                let domain = Domain::of(&Value::list(pick.values().cloned().collect()));
                let ((_, own), (is_in, code)) =
                    (self.encoded(&domain, a)?, other.is_tabled().then(|| self.encoded(&domain, other))??);
                let same = self.ir.equal(own, code);
                Some(self.ir.and(is_in, same))
            }
            _ => None,
        }
    }

    fn includes(&mut self, collection: &Symbol, items: &[Item]) -> Option<Id> {
        items.iter().try_fold(TRUE, |all, (present, item)| {
            let is_in = self.contains(collection, item)?;
            let holds = self.ir.select(*present, is_in, TRUE);
            Some(self.ir.and(all, holds))
        })
    }

    pub(super) fn less(&mut self, a: &Symbol, b: &Symbol) -> Option<Id> {
        let parts = |this: &mut Self, symbol: &Symbol| match symbol.sort() {
            Sort::List => this.whole_items(symbol),
            _ => this.coordinates(symbol).map(|(row, col)| vec![Symbol::Int(row), Symbol::Int(col)]),
        };
        match a.sort() {
            Sort::Int | Sort::Bool => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(self.ir.less(a, b))
            }
            Sort::Cell | Sort::Direction | Sort::List => {
                let (a, b) = (parts(self, a)?, parts(self, b)?);
                a.iter().zip(&b).rev().try_fold(if a.len() < b.len() { TRUE } else { FALSE }, |later, (a, b)| {
                    let (same, less) = (self.equal(a, b)?, self.less(a, b)?);
                    Some(self.ir.select(same, later, less))
                })
            }
            Sort::Set | Sort::Other => None,
        }
    }

    pub(super) fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Option<Id> {
        match collection {
            Symbol::Constant(known) if item.is_tabled() => {
                self.tabled(item, |value| Some(known.contains(value).into()))
            }
            Symbol::Constant(Value::Map(map))
                if let Some(found) = self.place(item).and_then(|place| self.look_in_map(map, place)) =>
            {
                Some(found.0)
            }
            Symbol::Constant(Value::List(List::Range(..))) | Symbol::Range(..) => {
                let ((low, high), item) = (self.bounds(collection)?, self.scalar(item)?);
                let both = [self.ir.at_most(low, item), self.ir.at_most(item, high)];
                Some(self.all(both))
            }
            Symbol::Constant(known) => Some(self.encoded(&Domain::of(known), item)?.0),
            Symbol::Mask(words, domain) => {
                let (is_in_domain, code) = self.encoded(domain, item)?;
                let offset = self.ir.shift_right(code, 6);
                let word = self.word_at(words, offset);
                let bit = self.ir.field(word, code, 1);
                Some(self.ir.and(is_in_domain, bit))
            }
            Symbol::Pick(pick) if pick.values().any(|option| option.len() > 8 || matches!(option, Value::Text(_))) => {
                None
            }
            _ => self.loose_items(collection)?.iter().try_fold(FALSE, |any, (present, own)| {
                let same = self.equal(item, own)?;
                let is_it = self.ir.and(*present, same);
                Some(self.ir.or(any, is_it))
            }),
        }
    }
}
