//! The labels of moves. Code that works them out gives each edge its label's code in place of its cost.

use super::Lowering;
use super::coded::{Coded, MOST_CODES, Needed};
use super::ir::{FALSE, Id, Join, Lowered};
use super::symbol::{GuardedItem, Symbol};
use super::texts::known_text;
use crate::language::check::program::Move;
use crate::language::check::{Expr, Op};

impl Lowering<'_> {
    pub(super) fn assign_label(&mut self, label: &Expr) -> Lowered<()> {
        if self.is_labelled {
            self.env.label = Some(GuardedItem::always(self.value(label)?));
        }
        Ok(())
    }

    /// Notes the choice of the parameter at `position` as a default label shows it. No piece may have moved yet.
    pub(super) fn note_argument(&mut self, position: usize, argument: &Symbol) -> Lowered<()> {
        if !self.is_labelled {
            return Ok(());
        }
        let shown = match *argument {
            Symbol::Piece(group, member) if self.instance.program.groups[group].named => self.name_of(group, member)?,
            Symbol::Piece(group, member) => Symbol::Cell(self.first_cell(group, member).assumed_inside()),
            _ => argument.clone(),
        };
        self.arguments.truncate(position);
        self.arguments.push(shown);
        Ok(())
    }

    pub(super) fn merged_label(&mut self, join: &Join, labels: Vec<Option<&GuardedItem>>) -> Option<GuardedItem> {
        if labels.iter().all(Option::is_none) {
            return None;
        }
        let are_set: Vec<Id> = labels.iter().map(|label| label.map_or(FALSE, |label| label.present)).collect();
        let texts: Vec<Option<Symbol>> = labels.iter().map(|label| label.map(|label| label.value.clone())).collect();
        Some(GuardedItem::new(self.ir.phi(join, &are_set), self.merged(join, &texts)))
    }

    /// The code of the label of the move that has just ended.
    pub(super) fn label_code(&mut self, definition: &Move) -> Lowered<Id> {
        let label = self.env.label.clone().unwrap_or(GuardedItem::new(FALSE, Symbol::Opaque));
        let code = self.choose(label.present, |this, is_set| {
            let text = if is_set { label.value.clone() } else { this.default_label(definition)? };
            this.fresh_code(&text).map(Symbol::Int)
        })?;
        self.need_scalar(&code)
    }

    fn default_label(&mut self, definition: &Move) -> Lowered<Symbol> {
        let arguments = &self.arguments[..definition.parameters.len()];
        let mut parts = vec![known_text(&definition.name.text)];
        for (position, argument) in arguments.iter().enumerate() {
            parts.extend([known_text(if position == 0 { "(" } else { ", " }), argument.clone()]);
        }
        parts.extend((!arguments.is_empty()).then(|| known_text(")")));
        self.apply(Op::Concat, parts)
    }

    /// A code for the symbol, above all those that have been given out.
    pub(super) fn fresh_code(&mut self, symbol: &Symbol) -> Lowered<Id> {
        let first = self.codings.count();
        let has_room = |coded: &Coded| first == 0 || first.saturating_add(coded.coding.count()) <= MOST_CODES;
        let coded = self.coded(symbol, Needed::All).filter(has_room);
        let Coded { coding, code, fits } = self.needed(coded)?;
        self.ir.bail_unless(fits)?;
        self.codings.push(coding);
        Ok(self.ir.add(code, first as i64))
    }
}
