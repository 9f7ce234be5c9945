//! Loops: unrolled when they are short, and otherwise carrying round only what their bodies change.

use std::rc::Rc;

use super::Lowering;
use super::forms::Form;
use super::ir::{ANY, Flow, Id, Range, TRUE, Unary, ZERO};
use super::stored::Stored;
use super::symbol::{Pick, Symbol};
use crate::engine::puzzle::{Bank, Field};
use crate::language::check::{Expr, ExprKind, Place, Statement, StatementKind, Type};
use crate::language::eval::Value;

/// What a loop must know of its body.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    /// Whatever these assign is carried from round to round.
    pub statements: &'a [Statement],
    /// Roughly, in expressions.
    pub size: usize,
    /// The first of the running totals that it changes.
    pub totals: Option<usize>,
    /// A total that ends the loop when it is true.
    pub settled: Option<usize>,
}

type Round<'r, 'a> = &'r mut dyn FnMut(&mut Lowering<'a>, Symbol) -> Flow<()>;

/// Something that a loop changes.
enum Carried {
    Local(usize, Form),
    Total(usize, Form),
    Cost,
    /// One field of a stored bank.
    Field(usize, Id),
    Bank(usize),
}

pub(super) fn size_of_statements(statements: &[Statement]) -> usize {
    let mut size = 0;
    statements.iter().for_each(|statement| statement.walk_expressions(&mut |_| size += 1));
    size
}

impl<'a> Lowering<'a> {
    /// Runs `round` on each element of `values`.
    pub(super) fn each(&mut self, values: &Symbol, body: Body<'_>, round: Round<'_, 'a>) -> Flow<()> {
        let copies = self.copies;
        let is_short = |count: usize| {
            (count <= 9 && count * copies <= 64) || count.saturating_mul(copies * body.size.max(1)) <= 512
        };
        match values {
            Symbol::Group(group) => {
                let roster = self.roster(*group);
                let is_mixed = roster.iter().any(|piece| piece.shape != roster[0].shape);
                if roster.len() > 3 && (is_mixed || !is_short(roster.len())) {
                    return self.each_member(*group, body, round);
                }
            }
            Symbol::Mask(words, domain) if !is_short(domain.len() as usize) => {
                return words.iter().enumerate().try_for_each(|(offset, word)| {
                    self.each_bit(*word, body, &mut |this, bit| {
                        let bit = this.need_scalar(&bit)?;
                        let code = this.ir.add(bit, 64 * offset as i64);
                        let code = this.ir.here_in(code, (0, domain.len() as i64 - 1));
                        let item = this.decoded(domain, code);
                        round(this, item)
                    })
                });
            }
            Symbol::Constant(known) if is_short(known.len()) => {}
            Symbol::Pick(pick) if pick.values().all(|option| option.len() <= 4) => {}
            _ if let Some((low, high)) = self.bounds(values) => return self.count_up(low, high, body, round),
            Symbol::Constant(_) | Symbol::Pick(_) => return self.each_tabled(values, body, round),
            _ => {}
        }
        let items = self.items(values);
        let items = self.needed(items)?;
        self.copies = copies * items.len().max(1);
        let flow = items.into_iter().try_for_each(|(present, item)| {
            let goes_on = self.is_unsettled(body)?;
            let runs = self.ir.and(goes_on, present);
            self.when(runs, |this| round(this, item))
        });
        self.copies = copies;
        flow
    }

    fn is_unsettled(&mut self, body: Body<'_>) -> Flow<Id> {
        let Some(total) = body.settled else { return Ok(TRUE) };
        let is_settled = self.need_scalar(&self.now.totals[total].clone())?;
        Ok(self.ir.not(is_settled))
    }

    /// The elements of all the collections that `values` may be stand in one table.
    fn each_tabled(&mut self, values: &Symbol, body: Body<'_>, round: Round<'_, 'a>) -> Flow<()> {
        let pick = self.enumerated(values);
        let pick = self.needed(pick)?;
        let (mut all, mut starts): (Vec<Option<Value>>, std::collections::BTreeMap<&Value, usize>) = Default::default();
        for option in pick.values() {
            if all.len() + option.len() > 1 << 22 {
                return self.ir.bail();
            }
            if let std::collections::btree_map::Entry::Vacant(start) = starts.entry(option) {
                start.insert(all.len());
                all.extend(option.items().map(Some));
            }
        }
        let bounds = self
            .lookup(&pick, |option| Some(starts[option] as i64))
            .zip(self.lookup(&pick, |option| Some((starts[option] + option.len()) as i64 - 1)));
        let ((low, high), options) = (self.needed(bounds)?, Rc::<[Option<Value>]>::from(all));
        self.count_up(low, high, body, &mut |this, position| {
            let index = this.need_scalar(&position)?;
            round(this, Symbol::Pick(Pick { index, first: 0, options: options.clone() }))
        })
    }

    fn each_member(&mut self, group: usize, body: Body<'_>, round: Round<'_, 'a>) -> Flow<()> {
        let count = self.roster(group).len();
        if count > super::lists::MOST_ITEMS && !self.now.stored.iter().all(Stored::is_untouched) {
            return self.ir.bail();
        }
        let bits = count.next_power_of_two().ilog2().max(1);
        let bank = Bank { first: Field { word: 0, shift: 0, bits }, len: count, per_word: 64 / bits as usize };
        let order: Option<Vec<Id>> = self.loop_order(group).map(|order| {
            let packed = |members: &[Id]| {
                members.iter().rev().fold(ZERO, |word, member| {
                    let word = self.ir.shift_left(word, i64::from(bits));
                    self.ir.or(word, *member)
                })
            };
            order.chunks(bank.per_word).map(packed).collect()
        });
        // The loop takes the pieces that are on the board as it begins.
        let (before, last) = (self.now.stored.clone(), self.ir.constant(count as i64 - 1));
        self.count_up(ZERO, last, body, &mut |this, turn| {
            let mut member = this.need_scalar(&turn)?;
            if let Some(order) = &order {
                let (offset, shift) = this.locate(bank, member);
                let word = this.word_at(order, offset);
                member = this.ir.field(word, shift, bits);
                member = this.ir.here_in(member, (0, count as i64 - 1));
            }
            let now = std::mem::replace(&mut this.now.stored, before.clone());
            let is_present = this.piece_place(group, member).inside;
            this.now.stored = now;
            this.when(is_present, |this| round(this, Symbol::Piece(group, member)))
        })
    }

    pub(super) fn count_up(&mut self, low: Id, high: Id, body: Body<'_>, round: Round<'_, 'a>) -> Flow<()> {
        let (least, most) = (self.ir.range(low).0, self.ir.range(high).1.min(i64::MAX - 1));
        let can_pass = self.ir.less(high, i64::MAX);
        self.ir.bail_unless(can_pass)?;
        let range = (least, self.ir.range(low).1.max(most + 1));
        self.repeat(
            body,
            Some((low, range)),
            &mut |this, counter| Ok(this.ir.at_most(counter, high)),
            &mut |this, counter| {
                let value = this.ir.here_in(counter, (least, most.max(least)));
                round(this, Symbol::Int(value))?;
                Ok(this.ir.add(counter, 1))
            },
        )
    }

    fn each_bit(&mut self, word: Id, body: Body<'_>, round: Round<'_, 'a>) -> Flow<()> {
        self.repeat(body, Some((word, ANY)), &mut |this, left| Ok(this.ir.unequal(left, 0)), &mut |this, left| {
            let (bit, below) = (this.ir.unary(Unary::TrailingZeros, left), this.ir.subtract(left, 1));
            round(this, Symbol::Int(bit))?;
            Ok(this.ir.and(left, below))
        })
    }

    /// While `test` holds, runs `round`, which gives the next value of a counter that starts as given.
    pub(super) fn repeat(
        &mut self,
        body: Body<'_>,
        counter: Option<(Id, Range)>,
        test: &mut dyn FnMut(&mut Self, Id) -> Flow<Id>,
        round: &mut dyn FnMut(&mut Self, Id) -> Flow<Id>,
    ) -> Flow<()> {
        let carried = self.carried_by(body);
        let firsts = self.carried_parts(&carried);
        let firsts = self.needed(firsts)?;
        let head = self.ir.enter_loop();
        let (first, range) = counter.unwrap_or((ZERO, ANY));
        let counter = self.ir.carried(first, range);
        self.take_carried(&carried, firsts);
        let (at_head, mut exits) = (self.now.clone(), Vec::new());
        let _: Flow<()> = self.scoped(|this| {
            let is_unsettled = this.is_unsettled(body)?;
            let holds = test(this, counter)?;
            let goes_on = this.ir.and(is_unsettled, holds);
            this.ir.keep_if(goes_on, &mut exits)?;
            let next = round(this, counter)?;
            let parts = this.carried_parts(&carried);
            let parts = this.needed(parts)?;
            this.ir.repeat(head, [next].into_iter().chain(parts).collect());
            Ok(())
        });
        self.ir.loops -= 1;
        self.now = at_head;
        self.ir.join(exits).map(drop)
    }

    /// Also flushes what would keep a field from being carried on its own.
    fn carried_by(&mut self, body: Body<'_>) -> Vec<Carried> {
        let (mut locals, mut fields, mut cost) = (Vec::new(), Vec::<(usize, Option<Id>)>::new(), false);
        for outer in body.statements {
            outer.walk(&mut |statement| match &statement.kind {
                StatementKind::Assign(Place::Local(slot), value) => locals.push((*slot, &value.ty)),
                StatementKind::Assign(Place::Cost, _) => cost = true,
                StatementKind::Assign(Place::Var(var), _) => {
                    fields.extend(
                        self.slots.vars[*var]
                            .clone()
                            .map(|slot| (slot, (self.now.stored[slot].bank.len == 1).then_some(ZERO))),
                    );
                }
                StatementKind::Assign(Place::Tile(_), _) => fields.extend(self.slots.tiles.map(|slot| (slot, None))),
                StatementKind::Assign(Place::Piece(piece), _) | StatementKind::Remove(piece) => {
                    fields.extend(self.field_of_piece(piece))
                }
                StatementKind::Spend(budget, _) | StatementKind::Refill(budget, _) => {
                    fields.push((self.slots.budgets[*budget], Some(ZERO)))
                }
                _ => {}
            });
        }
        locals.retain(|local| local.0 < self.now.locals.len());
        locals.sort_by_key(|local| local.0);
        locals.dedup_by_key(|local| local.0);
        fields.sort_unstable();
        fields.dedup();
        let mut carried: Vec<Carried> = cost.then_some(Carried::Cost).into_iter().collect();
        for (slot, ty) in locals {
            match self.widest_form(&self.now.locals[slot].clone(), ty) {
                Some(form) => carried.push(Carried::Local(slot, form)),
                None => self.now.locals[slot] = Symbol::Opaque,
            }
        }
        for total in body.totals.unwrap_or(self.now.totals.len())..self.now.totals.len() {
            carried.extend(
                self.widest_form(&self.now.totals[total].clone(), &Type::Unknown)
                    .map(|form| Carried::Total(total, form)),
            );
        }
        for same_bank in fields.chunk_by(|a, b| a.0 == b.0) {
            let (slot, stored) = (same_bank[0].0, self.now.stored[same_bank[0].0].clone());
            match same_bank {
                [(_, Some(position))] => {
                    self.now.stored[slot] = if stored.pending.iter().all(|entry| entry.0 == *position) {
                        stored
                    } else {
                        self.flushed(&stored)
                    };
                    carried.push(Carried::Field(slot, *position));
                }
                _ => carried.push(Carried::Bank(slot)),
            }
        }
        carried
    }

    /// The bank that holds a piece, and its position if that is the same in every round.
    fn field_of_piece(&self, piece: &Expr) -> Option<(usize, Option<Id>)> {
        let Type::Piece(group) = piece.ty else { return None };
        let member = match piece.kind {
            _ if self.roster(group).len() == 1 => Some(ZERO),
            ExprKind::Local(slot) if let Some(Symbol::Piece(_, member)) = self.now.locals.get(slot) => Some(*member),
            _ => None,
        };
        Some((self.slots.groups[group]?, member))
    }

    /// `None` if something no longer has the form in which it is carried.
    fn carried_parts(&mut self, carried: &[Carried]) -> Option<Vec<Id>> {
        let mut parts = Vec::new();
        for what in carried {
            match what {
                Carried::Local(slot, form) => parts.extend(self.parts(form, Some(&self.now.locals[*slot].clone()))?),
                Carried::Total(total, form) => parts.extend(self.parts(form, Some(&self.now.totals[*total].clone()))?),
                Carried::Cost => parts.push(self.now.cost),
                // No other field has been written, however the bank is now kept.
                Carried::Field(slot, position) => parts.push(self.read(*slot, *position)),
                Carried::Bank(slot) => parts.extend(self.all_changes(&self.now.stored[*slot].clone())),
            }
        }
        Some(parts)
    }

    /// At the head of a loop, replaces what is carried with phis that start as `firsts`.
    fn take_carried(&mut self, carried: &[Carried], firsts: Vec<Id>) {
        let mut firsts = firsts.into_iter();
        let mut phis = |this: &mut Self, ranges: Vec<Range>| -> Vec<Id> {
            ranges.into_iter().zip(&mut firsts).map(|(range, first)| this.ir.carried(first, range)).collect()
        };
        for what in carried {
            match what {
                Carried::Local(slot, form) | Carried::Total(slot, form) => {
                    let parts = phis(self, self.part_ranges(form));
                    let value = self.assembled(form, &mut parts.into_iter());
                    (if matches!(what, Carried::Local(..)) { &mut self.now.locals } else { &mut self.now.totals })
                        [*slot] = value;
                }
                Carried::Cost => self.now.cost = phis(self, vec![ANY])[0],
                Carried::Field(slot, position) => {
                    let value = phis(self, vec![self.now.stored[*slot].range()])[0];
                    self.now.stored[*slot].pending = [(*position, value)].into_iter().collect();
                }
                Carried::Bank(slot) => {
                    self.now.stored[*slot].changes = phis(self, vec![ANY; self.now.stored[*slot].bank.words()]).into();
                    self.now.stored[*slot].pending.clear();
                }
            }
        }
    }
}
