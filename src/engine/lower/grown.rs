//! Lists that a loop adds to. Each is kept in all the ways that it may be needed, and the unused ones cost nothing.

use std::rc::Rc;

use super::Lowering;
use super::ir::{Id, Interval, Lowered, TRUE, ZERO};
use super::items::MOST_ITEMS;
use super::operation::Compiled;
use super::sets::mask_words;
use super::symbol::{Symbol, ValueKind};
use crate::engine::puzzle::{Bank, Field};
use crate::language::check::Op;
use crate::language::eval::Domain;

/// The first items are kept in this many words, and are at most this many. Needing a later one bails out.
const WORDS: usize = 16;
const MOST_KEPT: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grown {
    pub domain: Rc<Domain>,
    pub length: Id,
    /// The set of its items, as a mask. Empty if the domain is too large.
    pub members: Vec<Id>,
    /// The codes of its first items, and 0 beyond its end.
    pub codes: Vec<Id>,
}

impl Grown {
    pub fn empty(domain: Rc<Domain>) -> Self {
        let members = if domain.len() <= MOST_ITEMS as u64 { mask_words(&domain) } else { 0 };
        Self { length: ZERO, members: vec![ZERO; members], codes: vec![ZERO; layout(&domain).words()], domain }
    }

    fn as_set(&self) -> Option<Symbol> {
        (!self.members.is_empty()).then(|| Symbol::Mask(self.members[..].into(), self.domain.clone()))
    }
}

fn layout(domain: &Domain) -> Bank {
    let bits = domain.len().next_power_of_two().ilog2().max(1);
    let per_word = (64 / bits) as usize;
    Bank { first: Field { word: 0, shift: 0, bits }, len: MOST_KEPT.min(WORDS * per_word), per_word }
}

impl Lowering<'_> {
    /// The operations that need not spell out the list, which is the first argument of all but `In`.
    pub(super) fn on_grown(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        Some(match (op, arguments) {
            (Op::Len, [Symbol::Grown(list)]) => Ok(Symbol::Int(list.length)),
            (Op::ToList, [list @ Symbol::Grown(_)]) => Ok(list.clone()),
            (Op::ToSet, [Symbol::Grown(list)]) => Ok(list.as_set()?),
            (Op::In, [item, Symbol::Grown(list)]) => Ok(Symbol::Bool(self.contains(&list.as_set()?, item)?)),
            (Op::Index, [Symbol::Grown(list), position]) => {
                self.position_in(position, list.length).and_then(|position| self.grown_item(list, position))
            }
            (Op::Add, [Symbol::Grown(list), more]) if more.kind() == ValueKind::List => {
                let (longer, fits) = self.appended(list.clone(), more)?;
                self.ir.bail_unless(fits).map(|()| Symbol::Grown(longer))
            }
            _ => return None,
        })
    }

    /// `list + more`, and whether the new items are all in the domain.
    pub(super) fn appended(&mut self, mut list: Grown, more: &Symbol) -> Option<(Grown, Id)> {
        let (more, layout) = (self.prefix(more)?, layout(&list.domain));
        let mut all_fit = TRUE;
        for (offset, item) in (0..).zip(self.items_of_prefix(&more)) {
            let (is_in, code) = self.encoded(&list.domain, &item.value)?;
            let fits = self.ir.select(item.present, is_in, TRUE);
            all_fit = self.ir.and(all_fit, fits);
            let (word, bit) = (self.ir.shift_right(code, 6), self.ir.shift_left(item.present, code));
            self.add_bits(&mut list.members, word, bit);

            let position = self.ir.add(list.length, offset);
            let is_kept = self.ir.less(position, layout.len as i64);
            let is_kept = self.ir.and(item.present, is_kept);
            let position = self.ir.clamped(position, layout.len);
            let (word, shift) = self.locate(layout, position);
            let field = self.ir.shift_left(code, shift);
            let field = self.ir.select(is_kept, field, 0);
            self.add_bits(&mut list.codes, word, field);
        }
        list.length = self.ir.add(list.length, more.length);
        Some((list, all_fit))
    }

    /// `position` must be below the list's length.
    pub(super) fn grown_item(&mut self, list: &Grown, position: Id) -> Lowered<Symbol> {
        let is_kept = self.ir.less(position, layout(&list.domain).len as i64);
        self.ir.bail_unless(is_kept)?;
        Ok(self.kept_item(list, position))
    }

    fn kept_item(&mut self, list: &Grown, position: Id) -> Symbol {
        let layout = layout(&list.domain);
        let position = self.ir.clamped(position, layout.len);
        let (word, shift) = self.locate(layout, position);
        let word = self.ir.select_among(&list.codes, word);
        let code = self.ir.field(word, shift, layout.first.bits);
        let code = self.ir.here_in(code, Interval::new(0, list.domain.len() as i64 - 1));
        self.decoded(&list.domain, code)
    }

    /// A grown list item by item, and anything else as it is.
    pub(super) fn spelled_out(&mut self, symbol: Symbol) -> Lowered<Symbol> {
        let Symbol::Grown(list) = &symbol else { return Ok(symbol) };
        let capacity = layout(&list.domain).len as i64;
        let is_kept = self.ir.at_most(list.length, capacity);
        self.ir.bail_unless(is_kept)?;
        let mut items = Vec::new();
        for position in 0..capacity {
            let position = self.ir.constant(position);
            items.push(self.kept_item(list, position));
        }
        Ok(self.first_items(list.length, items))
    }
}
