//! Sets, as masks where they belong to a domain, and as items otherwise.

use std::rc::Rc;

use super::Lowering;
use super::ir::{Id, Interval, Lowered, TRUE, UnaryOp, ZERO};
use super::lists::Extremum;
use super::operation::Compiled;
use super::symbol::{GuardedItem, SequenceKind, Symbol, ValueKind};
use crate::language::eval::{Domain, Value};

/// The longest bag that is counted by comparing each pair of its items, and not by sorting them.
const SHORT_BAG: usize = 24;

pub(super) fn mask_words(domain: &Domain) -> usize {
    domain.len().div_ceil(64).max(1) as usize
}

impl Lowering<'_> {
    /// The bits of those elements of a set that are in `domain`, and whether all are.
    pub(super) fn mask(&mut self, set: &Symbol, domain: &Domain) -> Option<(Vec<Id>, Id)> {
        match set {
            Symbol::Mask(words, own) if **own == *domain => Some((words.to_vec(), TRUE)),
            Symbol::Constant(_) | Symbol::Pick(_) => self.mask_of_tabled(set, domain),
            _ => self.mask_of_items(set, domain),
        }
    }

    fn mask_of_tabled(&mut self, set: &Symbol, domain: &Domain) -> Option<(Vec<Id>, Id)> {
        let fits = self.tabled(set, |set| Some(set.items().all(|item| domain.code(&item).is_some()).into()))?;
        let mut words = Vec::new();
        for offset in 0..mask_words(domain) {
            words.push(self.tabled(set, |set| Some(mask_word(set, domain, offset)))?);
        }
        Some((words, fits))
    }

    fn mask_of_items(&mut self, set: &Symbol, domain: &Domain) -> Option<(Vec<Id>, Id)> {
        let mut words = vec![ZERO; mask_words(domain)];
        let mut all_fit = TRUE;
        for item in self.loose_items(set)? {
            let (is_in, code) = self.encoded(domain, &item.value)?;
            let counts = self.ir.and(item.present, is_in);
            let fits = self.ir.select(item.present, is_in, TRUE);
            let bit = self.ir.shift_left(counts, code);
            let offset = self.ir.shift_right(code, 6);
            all_fit = self.ir.and(all_fit, fits);
            self.add_bits(&mut words, offset, bit);
        }
        Some((words, all_fit))
    }

    /// Sets `bits` in `words[offset]`. If there is only one word, `offset` is not looked at.
    pub(super) fn add_bits(&mut self, words: &mut [Id], offset: Id, bits: Id) {
        let is_only = words.len() == 1;
        for (own, word) in words.iter_mut().enumerate() {
            let is_it = if is_only { TRUE } else { self.ir.equal(offset, own as i64) };
            let bits = self.ir.select(is_it, bits, 0);
            *word = self.ir.or(*word, bits);
        }
    }

    /// `set + other`, where `other` is a set or an element.
    pub(super) fn union(&mut self, set: &Symbol, other: &Symbol) -> Compiled {
        let other = as_set(other);
        let Some(domain) = set.mask_domain().or(other.mask_domain()) else {
            return Some(Ok(Symbol::bag([self.loose_items(set)?, self.loose_items(&other)?].concat())));
        };
        let (own, own_fit) = self.mask(set, domain)?;
        let (others, others_fit) = self.mask(&other, domain)?;
        let words = own.into_iter().zip(others).map(|(own, other)| self.ir.or(own, other)).collect();
        let fits = self.ir.and(own_fit, others_fit);
        Some(self.mask_if(fits, words, domain))
    }

    /// `set - other`, where `other` is a set or an element.
    pub(super) fn difference(&mut self, set: &Symbol, other: &Symbol) -> Compiled {
        let other = as_set(other);
        let Some(domain) = set.mask_domain().or(other.mask_domain()) else {
            return self.items_not_in(set, &other).map(Ok);
        };
        let (mut words, fits) = self.mask(set, domain)?;
        let (others, _) = self.mask(&other, domain)?;
        for (word, other) in words.iter_mut().zip(others) {
            let kept = self.ir.xor(other, -1);
            *word = self.ir.and(*word, kept);
        }
        Some(self.mask_if(fits, words, domain))
    }

    fn mask_if(&mut self, fits: Id, words: Vec<Id>, domain: &Rc<Domain>) -> Lowered<Symbol> {
        self.ir.bail_unless(fits)?;
        Ok(Symbol::Mask(words.into(), domain.clone()))
    }

    fn items_not_in(&mut self, set: &Symbol, other: &Symbol) -> Option<Symbol> {
        let mut items = self.loose_items(set)?;
        for item in &mut items {
            let is_removed = self.contains(other, &item.value)?;
            let stays = self.ir.not(is_removed);
            item.present = self.ir.and(item.present, stays);
        }
        let is_bag = matches!(set, Symbol::Items(SequenceKind::Bag, _));
        Some(Symbol::Items(if is_bag { SequenceKind::Bag } else { SequenceKind::Set }, items.into()))
    }

    /// Codes are in the order of their values, so this is the lowest or the highest bit.
    pub(super) fn extreme_of_mask(&mut self, extremum: Extremum, words: &[Id], domain: &Domain) -> Lowered<Symbol> {
        let any = self.ir.any(words.iter().copied());
        let is_any = self.ir.unequal(any, 0);
        self.missing_unless(is_any)?;
        let mut offsets: Vec<usize> = (0..words.len()).collect();
        if extremum == Extremum::Least {
            offsets.reverse();
        }
        let (mut word, mut first) = (ZERO, ZERO);
        for offset in offsets {
            let is_empty = self.ir.equal(words[offset], 0);
            word = self.ir.select(is_empty, word, words[offset]);
            first = self.ir.select(is_empty, first, 64 * offset as i64);
        }
        let bit = match extremum {
            Extremum::Least => self.ir.unary(UnaryOp::TrailingZeros, word),
            Extremum::Greatest => self.highest_bit(word),
        };
        let code = self.ir.add(first, bit);
        let code = self.ir.clamped(code, domain.len() as usize);
        Ok(self.decoded(domain, code))
    }

    fn highest_bit(&mut self, mut word: Id) -> Id {
        for shift in [1, 2, 4, 8, 16, 32] {
            let lower = self.ir.shift_right(word, shift);
            word = self.ir.or(word, lower);
        }
        let width = self.ir.unary(UnaryOp::CountOnes, word);
        self.ir.subtract(width, 1)
    }

    pub(super) fn length(&mut self, collection: &Symbol) -> Option<Id> {
        match collection {
            Symbol::Mask(words, domain) => {
                let mut count = ZERO;
                for word in words.iter() {
                    let ones = self.ir.unary(UnaryOp::CountOnes, *word);
                    count = self.ir.add(count, ones);
                }
                Some(self.ir.here_in(count, Interval::new(0, domain.len() as i64)))
            }
            Symbol::Prefix(prefix) => Some(prefix.length),
            Symbol::Text(parts) => self.text_length(parts),
            Symbol::Map(_) => {
                let keys = self.keys(collection)?;
                self.length(&keys)
            }
            Symbol::Items(SequenceKind::Bag, items) if items.len() <= SHORT_BAG => self.count_distinct(items),
            _ => {
                let items = self.items(collection)?;
                Some(self.count(&items))
            }
        }
    }

    fn count_distinct(&mut self, items: &[GuardedItem]) -> Option<Id> {
        let mut count = ZERO;
        for (position, item) in items.iter().enumerate() {
            let is_repeat = self.is_among(&items[..position], &item.value)?;
            let is_new = self.ir.select(is_repeat, 0, item.present);
            count = self.ir.add(count, is_new);
        }
        Some(count)
    }
}

/// A set as it is, and anything else as the set of only that.
fn as_set(symbol: &Symbol) -> Symbol {
    match symbol {
        _ if symbol.kind() == ValueKind::Set => symbol.clone(),
        Symbol::Constant(element) => Symbol::Constant(Value::set(vec![element.clone()])),
        _ => Symbol::Items(SequenceKind::Set, [GuardedItem::always(symbol.clone())].into()),
    }
}

fn mask_word(set: &Value, domain: &Domain, offset: usize) -> i64 {
    let codes = set.items().filter_map(|item| domain.code(&item));
    codes.filter(|code| *code as usize / 64 == offset).fold(0, |bits, code| bits | 1 << (code % 64))
}
