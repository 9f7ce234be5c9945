//! Keeps what a run writes to each `var`, and sums up a run that has got to its end as an operator.

use itertools::Itertools;

use super::Run;
use super::expression::lifted;
use super::symbol::{Flow, Stop, Subset, Symbol, Test};
use crate::engine::bounds::Obstacle;
use crate::engine::bounds::operator::{Content, Operator};
use crate::engine::bounds::parts::{GONE, Part, Place, Source};
use crate::language::eval::{Lengths, Value};

/// Of one set in one move. Each is a fork.
const MOST_CHANGES: usize = 8;

impl Run<'_> {
    /// What a `var` holds before the move.
    pub(super) fn initial_var(&self, var: usize) -> Symbol {
        let lists = &self.evaluator.schema.vars[var].lists;
        if let Some(row) = self.parts.row_of(Part::Var(var)) {
            return nested(lists, &mut row.slots().map(Symbol::Slot));
        }
        let Some(kind) = self.parts.kind_of(var) else { return Symbol::Unknown(Some(Part::Var(var))) };
        if let Source::Scalar { .. } = self.parts.kinds[kind].source {
            return nested(lists, &mut (kind..).map(Symbol::Origin));
        }
        let entry = |place: &Place| (self.layout.domains[var].value((*place).into()), Test::token(kind, *place));
        Subset::symbol(self.parts.kinds[kind].places.iter().map(entry).collect(), true)
    }

    /// With its least cost.
    pub(super) fn finish(&mut self) -> Flow<(Operator, u64)> {
        let cost = match self.force(&self.cost.clone()) {
            Err(Stop::Needs(_)) => 0,
            cost => u64::try_from(lifted(cost?.int())?).map_err(|_| Stop::NoEdge)?,
        };
        let mut operator = Operator::default();
        let mut written = Vec::from_iter(std::mem::take(&mut self.written_tiles));
        for var in self.written_vars.clone().into_iter().unique() {
            let settled = self.settle_var(var, &mut operator.grown, &mut written);
            settled.map_err(|stop| self.blaming(Part::Var(var), stop))?;
        }
        self.check_overlaps()?;
        for (slot, symbol) in written {
            let content = self.content(slot, &symbol)?;
            if content != self.content(slot, &Symbol::Slot(slot))? {
                operator.writes.push((slot, content));
            }
        }
        operator.writes.sort_by_key(|write| write.0);
        operator.tokens = self.facts.tokens[self.parts.fixtures.len()..].iter().copied().sorted().collect();
        operator.vacancies = self.facts.vacancies.ascending();
        let tested = self.facts.exclusions.ascending().into_iter();
        operator.slots = tested.map(|(slot, _)| (slot, self.possible(slot))).collect();
        Ok((operator, cost))
    }

    fn settle_var(&mut self, var: usize, grown: &mut u64, written: &mut Vec<(Place, Symbol)>) -> Flow<()> {
        let mut leaves = Vec::new();
        flatten(&self.evaluator.schema.vars[var].lists, &self.vars[var], &mut leaves)?;
        if let Some(row) = self.parts.row_of(Part::Var(var)) {
            for (slot, leaf) in row.slots().zip(leaves) {
                let is_copy = matches!(leaf, Symbol::Slot(from) if row.slots().contains(&from));
                written.push((slot, if is_copy { leaf } else { Symbol::Known(self.force(&leaf)?) }));
            }
            return Ok(());
        }
        for (kind, leaf) in (self.parts.kind_of(var).ok_or(Stop::Needs(None))?..).zip(leaves) {
            if let Source::Set { .. } = self.parts.kinds[kind].source {
                *grown |= u64::from(self.settle_set(kind, &leaf)?) << kind;
            } else if !matches!(leaf, Symbol::Origin(own) if own == kind) {
                let value = self.force(&leaf)?;
                let (place, token) = (self.place_of(kind, &value)?.ok_or(Stop::NoEdge)?, self.locate(kind)?);
                self.facts.tokens[token].to = place;
            }
        }
        Ok(())
    }

    fn content(&self, slot: Place, symbol: &Symbol) -> Flow<Content> {
        Ok(match symbol {
            Symbol::Slot(from) if self.possible(*from).is_power_of_two() => {
                Content::Code(self.possible(*from).trailing_zeros())
            }
            Symbol::Slot(from) => Content::From(*from),
            _ => {
                let code = symbol.known().and_then(|value| self.parts.row_with(slot).code(value));
                Content::Code(code.ok_or(Stop::NoEdge)?)
            }
        })
    }

    /// Takes each member that the set has lost to be one that it has gained. True if it has gained more.
    fn settle_set(&mut self, kind: usize, value: &Symbol) -> Flow<bool> {
        let entries = match value {
            Symbol::Subset(subset) => subset.entries.clone(),
            _ => self.force(value)?.items().map(|item| (item, Test::Always)).collect(),
        };
        let mut tests: Vec<Vec<(Value, Test)>> = vec![Vec::new(); self.parts.kinds[kind].places.len()];
        self.steps += tests.len() as u64;
        for entry in entries {
            match self.place_of(kind, &entry.0)? {
                Some(place) => tests[place as usize].push(entry),
                None if self.passes(entry.1)? => return Err(Stop::NoEdge),
                None => {}
            }
        }
        let is_kept =
            |place: Place, own: &[(Value, Test)]| matches!(own, [(_, test)] if *test == Test::token(kind, place));
        let changed = Vec::from_iter((0..).zip(&tests).filter(|(place, own)| !is_kept(*place, own)));
        if changed.len() > MOST_CHANGES {
            return Err(Stop::Needs(None));
        }
        let (mut lost, mut gained) = (Vec::new(), Vec::new());
        for (place, own) in changed {
            match (self.token_from(kind, place)?, self.any_passes(own)?) {
                (Some(token), false) => lost.push(token),
                (None, true) => gained.push(place),
                _ => {}
            }
        }
        for (position, token) in lost.iter().enumerate() {
            self.facts.tokens[*token].to = gained.get(position).copied().unwrap_or(GONE);
        }
        Ok(gained.len() > lost.len())
    }

    /// All that a run concludes rests on there being no two tokens of one kind on one place, so each move must keep that.
    fn check_overlaps(&mut self) -> Flow<()> {
        for index in 0..self.facts.tokens.len() {
            let moved = self.facts.tokens[index];
            if moved.to != moved.from && moved.to != GONE {
                self.token_from(moved.kind, moved.to)?;
                if self.facts.tokens.iter().filter(|other| (other.kind, other.to) == (moved.kind, moved.to)).count() > 1
                {
                    return Err(self.give_up(Obstacle::Overlap));
                }
            }
        }
        Ok(())
    }
}

fn nested(lists: &[Lengths], leaves: &mut impl Iterator<Item = Symbol>) -> Symbol {
    match lists.split_first() {
        Some((lengths, inner)) => Symbol::list((0..lengths.most).map(|_| nested(inner, leaves)).collect()),
        None => leaves.next().unwrap_or(Symbol::Unknown(None)),
    }
}

fn flatten(lists: &[Lengths], value: &Symbol, leaves: &mut Vec<Symbol>) -> Flow<()> {
    let Some((lengths, inner)) = lists.split_first() else {
        leaves.push(value.clone());
        return Ok(());
    };
    let items = value.items().ok_or_else(|| value.need())?;
    if items.len() != lengths.most {
        return Err(Stop::NoEdge);
    }
    for item in &items {
        flatten(inner, item, leaves)?;
    }
    Ok(())
}
