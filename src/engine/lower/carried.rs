//! What a loop carries from round to round: only what its body changes.

use std::vec::IntoIter;

use super::Lowering;
use super::forms::Form;
use super::ir::{Id, Interval, Lowered, ZERO};
use super::loops::LoopBody;
use super::stored::BankId;
use super::symbol::Symbol;
use crate::language::check::{Access, Expr, ExprKind, Holder, Op, Place, Slot, Statement, StatementKind, Type};
use crate::language::eval::Value;

/// Something that a loop changes.
pub(super) enum Carried {
    Local(Slot, Form),
    Total(usize, Form),
    Cost,
    /// The field at one position of a bank.
    Field(BankId, Id),
    Bank(BankId),
}

/// A bank that is written, and where if that is the same in every round.
type BankWrite = (BankId, Option<Id>);

impl Lowering<'_> {
    /// A local that cannot be carried becomes opaque.
    pub(super) fn carried_by(&mut self, body: LoopBody<'_>) -> Vec<Carried> {
        let access = Access::of(body.statements);
        let bank_writes = self.bank_writes(&access, body.statements);
        let mut carried = Vec::new();
        if access.writes.cost {
            carried.push(Carried::Cost);
        }
        for slot in access.writes.locals {
            let Some(first) = self.env.locals.get(slot).cloned() else { continue };
            match self.local_form(&first, slot, body.statements) {
                Some(form) => carried.push(Carried::Local(slot, form)),
                None => self.env.locals[slot] = Symbol::Opaque,
            }
        }
        if let Some(first_total) = body.first_total {
            for total in first_total..self.env.totals.len() {
                if let Some(form) = self.widest_form(&self.env.totals[total].clone(), &Type::Unknown) {
                    carried.push(Carried::Total(total, form));
                }
            }
        }
        for same_bank in bank_writes.chunk_by(|a, b| a.0 == b.0) {
            carried.push(match *same_bank {
                [(bank, Some(position))] => self.carried_field(bank, position),
                _ => Carried::Bank(same_bank[0].0),
            });
        }
        carried
    }

    /// For a local that starts as `first`, and that `statements` change.
    fn local_form(&mut self, first: &Symbol, slot: Slot, statements: &[Statement]) -> Option<Form> {
        let mut ty = Type::Unknown;
        let mut grows = false;
        for outer in statements {
            outer.walk(&mut |statement| {
                let written = match &statement.kind {
                    StatementKind::Assign(Place::Local(own), value) if *own == slot => {
                        grows |= may_resize(value);
                        value.ty.clone()
                    }
                    StatementKind::Update(update) if update.whole == Holder::Local(slot) => update.ty.clone(),
                    _ => return,
                };
                ty = ty.unify(&written).unwrap_or(written);
            });
        }
        match &ty {
            Type::Map(key, value) => self.keyed_form(key, value),
            Type::List(_) if grows && let Some(form) = self.growing_form(&ty) => Some(form),
            _ => self.widest_form(first, &ty),
        }
    }

    /// Ascending, and without repeats.
    fn bank_writes(&self, Access { writes, .. }: &Access, statements: &[Statement]) -> Vec<BankWrite> {
        let mut written = Vec::new();
        for var in &writes.vars {
            for bank in self.banks.vars[*var].clone() {
                let has_one_field = self.env.stored[bank].layout.len == 1;
                written.push((bank, has_one_field.then_some(ZERO)));
            }
        }
        for budget in writes.spent.union(&writes.refilled) {
            written.push((self.banks.budgets[*budget], Some(ZERO)));
        }
        if writes.tiles
            && let Some(bank) = self.banks.tiles
        {
            written.push((bank, None));
        }
        for outer in statements {
            outer.walk(&mut |statement| {
                if let Some(write) = moved_piece(statement).and_then(|piece| self.piece_write(piece)) {
                    written.push(write);
                }
            });
        }
        written.sort_unstable();
        written.dedup();
        written
    }

    fn piece_write(&self, piece: &Expr) -> Option<BankWrite> {
        let Type::Piece(group) = piece.ty else { return None };
        let member = match piece.kind {
            _ if self.piece_kinds(group).len() == 1 => Some(ZERO),
            ExprKind::Local(slot) if let Some(Symbol::Piece(_, member)) = self.env.locals.get(slot) => Some(*member),
            _ => None,
        };
        Some((self.banks.groups[group]?, member))
    }

    /// Flushes what would keep the field from being carried on its own.
    fn carried_field(&mut self, bank: BankId, position: Id) -> Carried {
        let stored = self.env.stored[bank].clone();
        if stored.pending.iter().any(|(written, _)| *written != position) {
            self.env.stored[bank] = self.flushed(&stored);
        }
        Carried::Field(bank, position)
    }

    /// Bails out if something no longer has the form in which it is carried.
    pub(super) fn carried_parts(&mut self, carried: &[Carried]) -> Lowered<Vec<Id>> {
        let mut all = Vec::new();
        for what in carried {
            let parts = match what {
                Carried::Local(slot, form) => {
                    let local = self.fitted(form, self.env.locals[*slot].clone())?;
                    self.parts(form, &local)
                }
                Carried::Total(total, form) => self.parts(form, &self.env.totals[*total].clone()),
                Carried::Cost => Some(vec![self.env.cost]),
                // No other field has been written, however the bank is now kept.
                Carried::Field(bank, position) => Some(vec![self.read(*bank, *position)]),
                Carried::Bank(bank) => Some(self.all_changes(&self.env.stored[*bank].clone())),
            };
            all.extend(self.needed(parts)?);
        }
        Ok(all)
    }

    /// Bails out if a collection has an item outside the domain of its form.
    fn fitted(&mut self, form: &Form, symbol: Symbol) -> Lowered<Symbol> {
        let converted = match form {
            Form::Grown(domain) => self.as_grown(&symbol, domain).map(|(list, fits)| (Symbol::Grown(list), fits)),
            Form::Mask(domain) => {
                self.mask(&symbol, domain).map(|(words, fits)| (Symbol::Mask(words.into(), domain.clone()), fits))
            }
            Form::Keyed(keys, _) => {
                let own = self.loose_items(&symbol);
                let keys = Symbol::Constant(Value::sorted_set(keys.clone()));
                own.and_then(|own| self.includes(&keys, &own)).map(|fits| (symbol, fits))
            }
            _ => return self.spelled_out(symbol),
        };
        let (fitted, fits) = self.needed(converted)?;
        self.ir.bail_unless(fits)?;
        Ok(fitted)
    }

    /// At the head of a loop, replaces what is carried with phis that start as `firsts`.
    pub(super) fn replace_with_phis(&mut self, carried: &[Carried], firsts: Vec<Id>) {
        let firsts = &mut firsts.into_iter();
        for what in carried {
            match what {
                Carried::Local(slot, form) => self.env.locals[*slot] = self.carried_symbol(firsts, form),
                Carried::Total(total, form) => self.env.totals[*total] = self.carried_symbol(firsts, form),
                Carried::Cost => self.env.cost = self.carried_node(firsts, Interval::ANY),
                Carried::Field(bank, position) => {
                    let value = self.carried_node(firsts, self.env.stored[*bank].range);
                    self.env.stored[*bank].pending = smallvec::smallvec![(*position, value)];
                }
                Carried::Bank(bank) => {
                    let words = self.env.stored[*bank].layout.words();
                    let changes = (0..words).map(|_| self.carried_node(firsts, Interval::ANY)).collect();
                    self.env.stored[*bank] = self.env.stored[*bank].with_changes(changes);
                }
            }
        }
    }

    fn carried_symbol(&mut self, firsts: &mut IntoIter<Id>, form: &Form) -> Symbol {
        let phis: Vec<Id> = self.part_ranges(form).into_iter().map(|range| self.carried_node(firsts, range)).collect();
        self.assembled(form, &mut phis.into_iter())
    }

    fn carried_node(&mut self, firsts: &mut IntoIter<Id>, range: Interval) -> Id {
        self.ir.carried(firsts.next().expect("each part has a first value"), range)
    }
}

/// The piece that the statement itself moves or removes.
fn moved_piece(statement: &Statement) -> Option<&Expr> {
    use StatementKind as S;
    match &statement.kind {
        S::Assign(Place::Piece(piece), _) | S::Remove(piece) => Some(piece),
        S::Assign(Place::Local(_) | Place::Var(_) | Place::Tile(_) | Place::Cost | Place::Label, _) => None,
        S::Require(..) | S::Update(_) | S::Return(_) | S::Let(..) | S::Spend(..) | S::Refill(..) | S::Break => None,
        S::If(..) | S::While(..) | S::For(..) | S::Block(_) => None,
        // These bail out.
        S::Host(_) | S::Print(_) | S::Draw(..) => None,
    }
}

/// A guess at whether a list that is assigned is of another length than before. A wrong one only costs time.
fn may_resize(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Apply(Op::List | Op::Reversed | Op::Sorted, _) => false,
        ExprKind::Gather(_, clauses, _) => clauses.len() > 1,
        ExprKind::If(_, yes, no) => may_resize(yes) || may_resize(no),
        ExprKind::Apply(..) => true,
        _ => false,
    }
}
