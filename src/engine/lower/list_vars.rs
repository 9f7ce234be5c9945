//! Reads and writes a list `var`, or a list or an element inside it, without touching the rest.

use super::Lowering;
use super::ir::{FALSE, Id, Interval, Lowered, TRUE, ZERO};
use super::stored::BankId;
use super::symbol::Symbol;
use crate::engine::puzzle::VarSlot;
use crate::language::check::{Expr, ExprKind, Op};
use crate::language::eval::{Lengths, VarDomain};

/// What stands inside `level` lists of a var, at a position as `ListSlot` counts them.
#[derive(Clone, Copy)]
pub(super) struct VarPart {
    var: usize,
    level: usize,
    position: Id,
}

impl<'a> Lowering<'a> {
    /// `None` unless it is a list that is kept inline.
    pub(super) fn whole_var(&self, var: usize) -> Option<VarPart> {
        matches!(self.layout.vars[var], VarSlot::List(_)).then_some(VarPart { var, level: 0, position: ZERO })
    }

    /// The list that `expr` is, if it is such a var or lies in one.
    pub(super) fn list_in_var(&mut self, mut expr: &Expr) -> Option<Lowered<VarPart>> {
        let mut indices = Vec::new();
        while let ExprKind::Apply(Op::Index, operands) = &expr.kind {
            indices.push(&operands[1]);
            expr = &operands[0];
        }
        let ExprKind::Var(var) = expr.kind else { return None };
        let whole = self.whole_var(var).filter(|whole| indices.len() < self.shape_of(*whole).lists.len())?;
        Some(indices.into_iter().rev().try_fold(whole, |list, index| {
            let index = self.value(index)?;
            self.item_of(list, &index)
        }))
    }

    fn shape_of(&self, part: VarPart) -> &'a VarDomain {
        &self.puzzle.schema.vars[part.var]
    }

    /// The bank of a level's lengths, or past the last level, the first of the leaves.
    fn bank_of(&self, part: VarPart) -> BankId {
        self.banks.vars[part.var].start + part.level
    }

    pub(super) fn length_of(&mut self, list: VarPart) -> Id {
        let Lengths { least, most } = self.shape_of(list).lists[list.level];
        let extra = if least == most { ZERO } else { self.read(self.bank_of(list), list.position) };
        self.ir.add(extra, least as i64)
    }

    /// Bails out if the index is out of range, or `list` is no list of the var's own.
    pub(super) fn item_of(&mut self, list: VarPart, index: &Symbol) -> Lowered<VarPart> {
        if list.level == self.shape_of(list).lists.len() {
            return self.ir.bail();
        }
        let length = self.length_of(list);
        let index = self.position_in(index, length)?;
        Ok(self.room_in(list, index))
    }

    fn room_in(&mut self, list: VarPart, index: Id) -> VarPart {
        let first = self.ir.multiply(list.position, self.shape_of(list).lists[list.level].most as i64);
        VarPart { level: list.level + 1, position: self.ir.add(first, index), ..list }
    }

    pub(super) fn read_part(&mut self, part: VarPart) -> Symbol {
        let (shape, domain) = (self.shape_of(part), self.domains[part.var].clone());
        if let Some(lengths) = shape.lists.get(part.level) {
            let mut items = Vec::new();
            for index in 0..lengths.most {
                let index = self.ir.constant(index as i64);
                let item = self.room_in(part, index);
                items.push(self.read_part(item));
            }
            let length = self.length_of(part);
            return self.first_items(length, items);
        }
        let leaves = self.bank_of(part)..self.banks.vars[part.var].end;
        let fields: Vec<Id> = leaves.map(|bank| self.read(bank, part.position)).collect();
        if shape.is_set { Symbol::Mask(fields.into(), domain) } else { self.decoded(&domain, fields[0]) }
    }

    /// Bails out if the value is outside the var's domain.
    pub(super) fn write_part(&mut self, part: VarPart, value: Symbol) -> Lowered<()> {
        let banks = self.bank_of(part)..self.banks.vars[part.var].end;
        let mut fields = vec![Vec::new(); banks.len()];
        let value = self.spelled_out(value)?;
        let fits = self.encode_part(part, TRUE, Some(&value), &mut fields);
        let fits = self.needed(fits)?;
        self.ir.bail_unless(fits)?;
        for (bank, values) in banks.zip(fields) {
            if self.env.stored[bank].layout.first.bits == 0 {
                continue;
            }
            let first = self.ir.multiply(part.position, values.len() as i64);
            if let (Some(first), 2..) = (self.ir.value(first), values.len()) {
                self.replace_fields(bank, first as usize, &values);
                continue;
            }
            for (offset, value) in (0..).zip(values) {
                let position = self.ir.add(first, offset);
                self.write(bank, position, value);
            }
        }
        Ok(())
    }

    /// Adds to `fields`, which has a row for each bank from the part's own on. Says whether the value fits the domain,
    /// if it is `present`. `None` as the value is one that never is.
    fn encode_part(
        &mut self,
        part: VarPart,
        present: Id,
        value: Option<&Symbol>,
        fields: &mut [Vec<Id>],
    ) -> Option<Id> {
        let Some(&Lengths { least, most }) = self.shape_of(part).lists.get(part.level) else {
            return self.encode_leaf(part, present, value, fields);
        };
        let list = self.prefix(value.unwrap_or(&Symbol::list(Vec::new())))?;
        let extra = self.ir.subtract(list.length, least as i64);
        fields[0].push(self.ir.select(present, extra, 0));
        let fits = self.ir.between(list.length, Interval::new(least as i64, most as i64));
        let mut fits = self.ir.select(present, fits, TRUE);
        let inner = VarPart { level: part.level + 1, ..part };
        for index in 0..most {
            let is_there = self.ir.less(index as i64, list.length);
            let item = list.items.get(index).filter(|_| is_there != FALSE);
            let is_there = if item.is_some() { self.ir.and(present, is_there) } else { FALSE };
            let item_fits = self.encode_part(inner, is_there, item, &mut fields[1..])?;
            fits = self.ir.and(fits, item_fits);
        }
        Some(fits)
    }

    fn encode_leaf(
        &mut self,
        part: VarPart,
        present: Id,
        value: Option<&Symbol>,
        fields: &mut [Vec<Id>],
    ) -> Option<Id> {
        let domain = self.domains[part.var].clone();
        let (codes, fits) = match value {
            None => (vec![ZERO; fields.len()], TRUE),
            Some(set) if self.shape_of(part).is_set => self.mask(set, &domain)?,
            Some(element) => self.encoded(&domain, element).map(|(fits, code)| (vec![code], fits))?,
        };
        for (row, code) in fields.iter_mut().zip(codes) {
            row.push(self.ir.select(present, code, 0));
        }
        Some(self.ir.select(present, fits, TRUE))
    }
}
