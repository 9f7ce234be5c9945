//! Takes a script through the real builder, as lowering would.

use super::super::{BlockId, FALSE, Id, Interval, IrBuilder, Lowered, TRUE, Table, ZERO};
use super::{Atom, Guard, Script, ScriptStep, WORDS};
use crate::language::eval::Instance;

pub(super) struct BuiltScript<'a> {
    pub ir: IrBuilder<'a>,
    /// For each step, the block in which it ended, its node, and what the builder said of its range there.
    pub steps: Vec<(BlockId, Id, Interval)>,
    scope: Vec<Id>,
}

pub(super) fn build<'a>(script: &Script, instance: &'a Instance) -> BuiltScript<'a> {
    let mut built = BuiltScript { ir: IrBuilder::new(instance), steps: Vec::new(), scope: Vec::new() };
    for (index, range) in script.words.iter().enumerate() {
        let word = built.ir.word(index as i64, WORDS);
        built.scope.push(built.ir.always_in(word, *range));
    }
    if built.block(&script.steps, &[]).is_ok() {
        built.ir.finish(FALSE);
    }
    built
}

impl BuiltScript<'_> {
    fn block(&mut self, steps: &[ScriptStep], given: &[Id]) -> Lowered<Id> {
        let outer = self.scope.len();
        self.scope.extend(given);
        let last = self.steps_in_scope(steps);
        self.scope.truncate(outer);
        last
    }

    fn steps_in_scope(&mut self, steps: &[ScriptStep]) -> Lowered<Id> {
        for step in steps {
            let id = self.step(step)?;
            self.scope.push(id);
            self.steps.push((self.ir.at, id, self.ir.range(id)));
        }
        Ok(self.scope[self.scope.len() - 1])
    }

    fn step(&mut self, step: &ScriptStep) -> Lowered<Id> {
        Ok(match step {
            ScriptStep::Word(index) => {
                let index = self.atom(*index);
                self.ir.word(index, WORDS)
            }
            ScriptStep::Unary(op, a) => {
                let a = self.atom(*a);
                self.ir.unary(*op, a)
            }
            ScriptStep::Binary(op, a, b) => {
                let [a, b] = self.atoms([a, b]);
                self.ir.binary(*op, a, b)
            }
            ScriptStep::Select(guard, yes, no) => {
                let condition = self.guard(guard);
                let [yes, no] = self.atoms([yes, no]);
                self.ir.select(condition, yes, no)
            }
            ScriptStep::Truth(guard) => self.guard(guard),
            ScriptStep::Field(word, shift, bits) => {
                let [word, shift] = self.atoms([word, shift]);
                self.ir.field(word, shift, *bits)
            }
            ScriptStep::Checked(op, a, b) => {
                let [a, b] = self.atoms([a, b]);
                self.ir.checked(*op, a, b)?
            }
            ScriptStep::Absolute(a) => {
                let a = self.atom(*a);
                self.ir.absolute(a)?
            }
            ScriptStep::Quotient(a, b) => self.div_mod(a, b)?.0,
            ScriptStep::Remainder(a, b) => self.div_mod(a, b)?.1,
            ScriptStep::Sorted(atoms, position) => {
                let mut keys: Vec<Id> = atoms.iter().map(|atom| self.atom(*atom)).collect();
                self.ir.sort(&mut keys);
                keys[*position]
            }
            ScriptStep::Load(values, index) => self.load(values, *index),
            ScriptStep::Lookup(values, first, index) => self.lookup(values, *first, *index)?,
            ScriptStep::Vouch(a, range) => {
                self.require(&Guard::Between(*a, *range))?;
                let a = self.atom(*a);
                self.ir.here_in(a, *range)
            }
            ScriptStep::Require(guard) => self.require(guard).and(Ok(TRUE))?,
            ScriptStep::If(guard, yes, no) => self.branch(guard, yes, no)?,
            ScriptStep::Loop { rounds, first, body } => self.counted_loop(*rounds, *first, body)?,
            ScriptStep::Emit(words) => {
                let words = self.atoms(words.each_ref());
                self.ir.emit(words.to_vec(), None);
                ZERO
            }
        })
    }

    fn div_mod(&mut self, a: &Atom, b: &Atom) -> Lowered<(Id, Id)> {
        let [a, b] = self.atoms([a, b]);
        self.ir.div_mod(a, b)
    }

    fn load(&mut self, values: &[i64], index: Atom) -> Id {
        let range = values.iter().copied().map(Interval::point).reduce(Interval::hull).unwrap();
        let table = self.ir.table(Table::Ints(values.to_vec()));
        let index = self.atom(index);
        self.ir.load(table, index, range)
    }

    fn lookup(&mut self, values: &[Option<i64>], first: i64, index: Atom) -> Lowered<Id> {
        self.require(&Guard::Between(index, Interval::new(first, first + values.len() as i64 - 1)))?;
        let index = self.atom(index);
        for (at, value) in (first..).zip(values) {
            if value.is_none() {
                let is_elsewhere = self.ir.unequal(index, at);
                self.ir.bail_unless(is_elsewhere)?;
            }
        }
        Ok(self.ir.lookup(index, first, values))
    }

    fn require(&mut self, guard: &Guard) -> Lowered<()> {
        let condition = self.guard(guard);
        self.ir.bail_unless(condition)
    }

    fn branch(&mut self, guard: &Guard, yes: &[ScriptStep], no: &[ScriptStep]) -> Lowered<Id> {
        let condition = self.guard(guard);
        let blocks = self.ir.split(condition);
        let mut edges = Vec::new();
        let mut values = Vec::new();
        for (block, steps) in [(blocks.0, yes), (blocks.1, no)] {
            let Some(block) = block else { continue };
            self.ir.at = block;
            if let Ok(value) = self.block(steps, &[]) {
                edges.push(self.ir.at);
                values.push(value);
            }
        }
        let join = self.ir.join(edges)?;
        Ok(self.ir.phi(&join, &values))
    }

    fn counted_loop(&mut self, rounds: Atom, first: Atom, body: &[ScriptStep]) -> Lowered<Id> {
        let [rounds, first] = self.atoms([&rounds, &first]);
        let rounds = self.ir.and(rounds, 3);
        let head = self.ir.enter_loop();
        let counter = self.ir.carried(ZERO, Interval::new(0, 3));
        let carried = self.ir.carried(first, Interval::ANY);
        let goes_on = self.ir.less(counter, rounds);
        let mut exits = Vec::new();
        if self.ir.keep_if(goes_on, &mut exits).is_ok()
            && let Ok(next) = self.block(body, &[counter, carried])
        {
            let next_counter = self.ir.add(counter, 1);
            self.ir.repeat(head, vec![next_counter, next]);
        }
        self.ir.leave_loop(exits)?;
        Ok(carried)
    }

    fn atom(&mut self, atom: Atom) -> Id {
        match atom {
            Atom::Constant(value) => self.ir.constant(value),
            Atom::Earlier(position) => self.scope[position],
        }
    }

    fn atoms<const N: usize>(&mut self, atoms: [&Atom; N]) -> [Id; N] {
        atoms.map(|atom| self.atom(*atom))
    }

    fn guard(&mut self, guard: &Guard) -> Id {
        match guard {
            Guard::Compare(op, a, b) => {
                let [a, b] = self.atoms([a, b]);
                self.ir.binary(*op, a, b)
            }
            Guard::Between(a, range) => {
                let a = self.atom(*a);
                self.ir.between(a, *range)
            }
            Guard::Not(inner) => {
                let inner = self.guard(inner);
                self.ir.not(inner)
            }
            Guard::And(both) => {
                let parts = both.each_ref().map(|inner| self.guard(inner));
                let all = self.ir.all(parts);
                self.ir.implies(all, parts[0]);
                all
            }
            Guard::Or(both) => {
                let parts = both.each_ref().map(|inner| self.guard(inner));
                self.ir.any(parts)
            }
        }
    }
}
