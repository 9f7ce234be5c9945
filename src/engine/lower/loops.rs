//! Loops: unrolled when they are short, and otherwise compiled as loops.

use super::Lowering;
use super::ir::{Id, Interval, Lowered, TRUE, UnaryOp, ZERO};
use super::items::MOST_ITEMS;
use super::stored::StoredBank;
use super::symbol::{Pick, Symbol};
use super::tabulate::Flattened;
use crate::engine::puzzle::{Bank, Field};
use crate::language::check::{Access, Statement};
use crate::language::eval::Domain;

/// What a loop must know of its body.
#[derive(Clone, Copy)]
pub(super) struct LoopBody<'a> {
    /// Whatever these assign is carried from round to round.
    pub statements: &'a [Statement],
    /// Roughly, in expressions.
    pub size: usize,
    /// The first of the running totals that it changes.
    pub first_total: Option<usize>,
    /// A total that ends the loop when it is true.
    pub until: Option<usize>,
}

impl<'a> LoopBody<'a> {
    pub fn new(statements: &'a [Statement], size: usize) -> Self {
        Self { statements, size, first_total: None, until: None }
    }
}

/// Lowers one round, given its item.
type RoundFn<'r, 'a> = &'r mut dyn FnMut(&mut Lowering<'a>, Symbol) -> Lowered<()>;

/// Lowers a part of a loop, given the counter.
type CounterFn<'r, 'a> = &'r mut dyn FnMut(&mut Lowering<'a>, Id) -> Lowered<Id>;

pub(super) fn size_of_statements(statements: &[Statement]) -> usize {
    let mut size = 0;
    for statement in statements {
        statement.walk_expressions(&mut |_| size += 1);
    }
    size
}

impl<'a> Lowering<'a> {
    /// Runs `round` on each item of `values`.
    pub(super) fn for_each_item(&mut self, values: &Symbol, body: LoopBody<'_>, round: RoundFn<'_, 'a>) -> Lowered<()> {
        match values {
            Symbol::Group(group) if !self.should_unroll_group(*group, body) => {
                self.loop_over_group(*group, body, round)
            }
            Symbol::Mask(words, domain) if !self.should_unroll(domain.len() as usize, body) => {
                self.loop_over_mask(words, domain, body, round)
            }
            Symbol::Grown(list) => {
                let last = self.ir.subtract(list.length, 1);
                self.loop_over_range(ZERO, last, body, &mut |this, position| {
                    let position = this.need_scalar(&position)?;
                    let item = this.grown_item(list, position)?;
                    round(this, item)
                })
            }
            Symbol::Constant(known) if self.should_unroll(known.len(), body) => self.unroll(values, body, round),
            Symbol::Pick(pick) if pick.values().all(|option| option.len() <= 4) => self.unroll(values, body, round),
            _ if let Some((low, high)) = self.bounds(values) => self.loop_over_range(low, high, body, round),
            Symbol::Constant(_) | Symbol::Pick(_) => self.loop_over_table(values, body, round),
            _ => self.unroll(values, body, round),
        }
    }

    fn should_unroll(&self, rounds: usize, body: LoopBody<'_>) -> bool {
        (rounds <= 10 && rounds * self.copies <= 64) || rounds.saturating_mul(self.copies * body.size.max(1)) <= 512
    }

    fn should_unroll_group(&self, group: usize, body: LoopBody<'_>) -> bool {
        let kinds = self.piece_kinds(group);
        let has_one_shape = kinds.iter().all(|piece| piece.shape == kinds[0].shape);
        kinds.len() <= 3 || (has_one_shape && self.should_unroll(kinds.len(), body))
    }

    fn unroll(&mut self, values: &Symbol, body: LoopBody<'_>, round: RoundFn<'_, 'a>) -> Lowered<()> {
        let items = self.need_items(values)?;
        let copies = self.copies;
        self.copies *= items.len().max(1);
        let ended = self.scoped(|this| {
            for item in items {
                this.check_effort()?;
                let goes_on = this.is_undecided(body)?;
                let runs = this.ir.and(goes_on, item.present);
                this.when(runs, |this| round(this, item.value))?;
            }
            Ok(())
        });
        self.copies = copies;
        ended
    }

    /// Whether the total that ends the loop early, if there is one, has not yet done so.
    fn is_undecided(&mut self, body: LoopBody<'_>) -> Lowered<Id> {
        let Some(total) = body.until else { return Ok(TRUE) };
        let is_decided = self.need_scalar(&self.env.totals[total].clone())?;
        Ok(self.ir.not(is_decided))
    }

    fn loop_over_table(&mut self, values: &Symbol, body: LoopBody<'_>, round: RoundFn<'_, 'a>) -> Lowered<()> {
        let flattened = self.enumerated(values).and_then(|pick| self.flattened(&pick));
        let Flattened { table, low, high } = self.needed(flattened)?;
        self.loop_over_range(low, high, body, &mut |this, position| {
            let index = this.need_scalar(&position)?;
            round(this, Symbol::Pick(Pick { index, ..table.clone() }))
        })
    }

    fn loop_over_group(&mut self, group: usize, body: LoopBody<'_>, round: RoundFn<'_, 'a>) -> Lowered<()> {
        let count = self.piece_kinds(group).len();
        if count > MOST_ITEMS && !self.env.stored.iter().all(StoredBank::is_untouched) {
            return self.ir.bail();
        }
        let bits = count.next_power_of_two().ilog2().max(1);
        let layout = Bank { first: Field { word: 0, shift: 0, bits }, len: count, per_word: 64 / bits as usize };
        let order = self.loop_order(group).map(|order| self.packed_fields(layout, &order));
        // The loop takes the pieces that are on the board as it begins.
        let before = self.env.stored.clone();
        let last = self.ir.constant(count as i64 - 1);
        self.loop_over_range(ZERO, last, body, &mut |this, turn| {
            let mut member = this.need_scalar(&turn)?;
            if let Some(order) = &order {
                let (offset, shift) = this.locate(layout, member);
                let word = this.ir.select_among(order, offset);
                let field = this.ir.field(word, shift, bits);
                member = this.ir.here_in(field, Interval::indices(count));
            }
            let current = std::mem::replace(&mut this.env.stored, before.clone());
            let is_present = this.first_cell(group, member).inside;
            this.env.stored = current;
            this.when(is_present, |this| round(this, Symbol::Piece(group, member)))
        })
    }

    /// The words of a bank that starts at bit 0 and holds `values`.
    fn packed_fields(&mut self, layout: Bank, values: &[Id]) -> Vec<Id> {
        let mut words = Vec::new();
        for fields in values.chunks(layout.per_word) {
            let mut word = ZERO;
            for field in fields.iter().rev() {
                let shifted = self.ir.shift_left(word, i64::from(layout.first.bits));
                word = self.ir.or(shifted, *field);
            }
            words.push(word);
        }
        words
    }

    fn loop_over_range(&mut self, low: Id, high: Id, body: LoopBody<'_>, round: RoundFn<'_, 'a>) -> Lowered<()> {
        let least = self.ir.range(low).low;
        let most = self.ir.range(high).high.min(i64::MAX - 1);
        let can_pass = self.ir.less(high, i64::MAX);
        self.ir.bail_unless(can_pass)?;
        let counter_range = Interval::new(least, self.ir.range(low).high.max(most + 1));
        let mut test = |this: &mut Self, counter: Id| Ok(this.ir.at_most(counter, high));
        self.repeat(body, Some((low, counter_range)), &mut test, &mut |this, counter| {
            let value = this.ir.here_in(counter, Interval::new(least, most.max(least)));
            round(this, Symbol::Int(value))?;
            Ok(this.ir.add(counter, 1))
        })
    }

    /// A loop for each word, whose counter is the bits that are left.
    fn loop_over_mask(
        &mut self,
        words: &[Id],
        domain: &Domain,
        body: LoopBody<'_>,
        round: RoundFn<'_, 'a>,
    ) -> Lowered<()> {
        let mut test = |this: &mut Self, left: Id| Ok(this.ir.unequal(left, 0));
        for (offset, word) in words.iter().enumerate() {
            self.repeat(body, Some((*word, Interval::ANY)), &mut test, &mut |this, left| {
                let bit = this.ir.unary(UnaryOp::TrailingZeros, left);
                let below = this.ir.subtract(left, 1);
                let code = this.ir.add(bit, 64 * offset as i64);
                let code = this.ir.here_in(code, Interval::indices(domain.len() as usize));
                let item = this.decoded(domain, code);
                round(this, item)?;
                Ok(this.ir.and(left, below))
            })?;
        }
        Ok(())
    }

    /// While `test` holds, runs `round`, which gives the next value of a counter with the given start and range.
    pub(super) fn repeat(
        &mut self,
        body: LoopBody<'_>,
        counter: Option<(Id, Interval)>,
        test: CounterFn<'_, 'a>,
        round: CounterFn<'_, 'a>,
    ) -> Lowered<()> {
        if self.is_labelled && Access::of(body.statements).writes.label {
            return self.ir.bail();
        }
        let carried = self.carried_by(body);
        let firsts = self.carried_parts(&carried)?;
        let head = self.ir.enter_loop();
        let (first, range) = counter.unwrap_or((ZERO, Interval::ANY));
        let counter = self.ir.carried(first, range);
        self.replace_with_phis(&carried, firsts);
        let at_head = self.env.clone();
        let mut exits = Vec::new();
        let nexts = self.scoped(|this| -> Lowered<Vec<Id>> {
            let is_undecided = this.is_undecided(body)?;
            let holds = test(this, counter)?;
            let goes_on = this.ir.and(is_undecided, holds);
            this.ir.keep_if(goes_on, &mut exits)?;
            let mut nexts = vec![round(this, counter)?];
            nexts.extend(this.carried_parts(&carried)?);
            Ok(nexts)
        });
        if let Ok(nexts) = nexts {
            self.ir.repeat(head, nexts);
        }
        self.env = at_head;
        self.ir.leave_loop(exits)
    }
}
