//! Sets, as masks where they belong to a domain, and as items otherwise.

use super::Lowering;
use super::ir::{Flow, Id, TRUE, Unary, ZERO};
use super::symbol::{Collection, Item, Sort, Symbol};
use crate::language::eval::{Domain, Value};

pub(super) fn mask_words(domain: &Domain) -> usize {
    domain.len().div_ceil(64).max(1) as usize
}

impl Lowering<'_> {
    /// The bits of those elements of a set that are in `domain`, and whether all are.
    pub(super) fn mask(&mut self, set: &Symbol, domain: &Domain) -> Option<(Vec<Id>, Id)> {
        let count = mask_words(domain);
        match set {
            Symbol::Mask(words, own) if **own == *domain => return Some((words.to_vec(), TRUE)),
            Symbol::Constant(_) | Symbol::Pick(_) => {
                let bits = |set: &Value, word: usize| {
                    set.items()
                        .filter_map(|item| domain.code(&item))
                        .filter(|code| *code as usize / 64 == word)
                        .fold(0, |bits, code| bits | 1 << (code % 64))
                };
                let fits = self.tabled(set, |set| Some(set.items().all(|item| domain.code(&item).is_some()).into()))?;
                return Some((
                    (0..count).map(|word| self.tabled(set, |set| Some(bits(set, word)))).collect::<Option<_>>()?,
                    fits,
                ));
            }
            _ => {}
        }
        let (mut words, mut fits) = (vec![ZERO; count], TRUE);
        for (present, item) in self.loose_items(set)? {
            let (is_in, code) = self.encoded(domain, &item)?;
            let (counts, holds) = (self.ir.and(present, is_in), self.ir.select(present, is_in, TRUE));
            let (bit, offset) = (self.ir.shift_left(counts, code), self.ir.shift_right(code, 6));
            fits = self.ir.and(fits, holds);
            for (own, word) in words.iter_mut().enumerate() {
                let is_it = if count == 1 { TRUE } else { self.ir.equal(offset, own as i64) };
                let bit = self.ir.select(is_it, bit, 0);
                *word = self.ir.or(*word, bit);
            }
        }
        Some((words, fits))
    }

    /// `set + other` or `set - other`, where `other` is a set or an element.
    pub(super) fn changed_set(&mut self, set: &Symbol, other: &Symbol, adds: bool) -> Option<Flow<Symbol>> {
        let other = match other {
            Symbol::Constant(element) if other.sort() != Sort::Set => {
                Symbol::Constant(Value::set(vec![element.clone()]))
            }
            _ if other.sort() != Sort::Set => Symbol::Items(Collection::Set, [(TRUE, other.clone())].into()),
            _ => other.clone(),
        };
        if let (Symbol::Mask(_, domain), _) | (_, Symbol::Mask(_, domain)) = (set, &other) {
            let ((own, own_fits), (others, others_fit)) = (self.mask(set, domain)?, self.mask(&other, domain)?);
            let word = |(own, other): (Id, Id)| {
                let kept = self.ir.xor(other, -1);
                if adds { self.ir.or(own, other) } else { self.ir.and(own, kept) }
            };
            let words = own.into_iter().zip(others).map(word).collect();
            let fits = self.ir.and(own_fits, if adds { others_fit } else { TRUE });
            return Some(self.ir.bail_unless(fits).map(|()| Symbol::Mask(words, domain.clone())));
        }
        let mut items: Vec<Item> = self.loose_items(set)?;
        if adds {
            items.extend(self.loose_items(&other)?);
        }
        for (present, item) in items.iter_mut().filter(|_| !adds) {
            let is_removed = self.contains(&other, item)?;
            let stays = self.ir.not(is_removed);
            *present = self.ir.and(*present, stays);
        }
        let is_ordered = !adds && !matches!(set, Symbol::Items(Collection::Bag, _));
        Some(Ok(Symbol::Items(if is_ordered { Collection::Set } else { Collection::Bag }, items.into())))
    }

    pub(super) fn length(&mut self, collection: &Symbol) -> Option<Id> {
        match collection {
            Symbol::Mask(words, domain) => {
                let count = words.iter().fold(ZERO, |count, word| {
                    let ones = self.ir.unary(Unary::CountOnes, *word);
                    self.ir.add(count, ones)
                });
                Some(self.ir.here_in(count, (0, domain.len() as i64)))
            }
            Symbol::Items(Collection::Bag, items) if items.len() <= 24 => {
                (0..items.len()).try_fold(ZERO, |count, position| {
                    let is_repeat =
                        self.contains(&Symbol::Items(Collection::Bag, items[..position].into()), &items[position].1)?;
                    let is_new = self.ir.select(is_repeat, 0, items[position].0);
                    Some(self.ir.add(count, is_new))
                })
            }
            _ => self.items(collection).map(|items| self.count(&items)),
        }
    }
}
