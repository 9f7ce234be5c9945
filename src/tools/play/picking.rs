//! Picking cells until one move is left.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::change::covered;
use super::choice::Choice;
use super::game::Game;
use super::gesture::ray;
use crate::diagnostic::Result;
use crate::language::board::Frame;

/// A move that is partly picked.
#[derive(Default)]
pub(super) struct Selection {
    /// A cell for each step so far.
    pub picks: Vec<usize>,
    /// The positions among the available moves of those that begin so.
    pub candidates: Vec<usize>,
}

/// A cell that can be picked next.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub cell: usize,
    /// The position in `Game::listed` of the move that picking it would make, if it would make one.
    pub makes: Option<usize>,
}

impl Game<'_> {
    /// Whether a piece or a cell is picked, and the rest of the move is not.
    pub fn is_picking(&self) -> bool {
        !self.selection.picks.is_empty()
    }

    /// The cells of what is picked so far, ascending.
    pub fn picked(&self) -> Vec<usize> {
        let Selection { picks, candidates } = &self.selection;
        let mut picked = picks.clone();
        for depth in 0..picks.len() {
            let steps = candidates.iter().map(|choice| self.choices.available[*choice].steps[depth].cells.clone());
            picked.extend(steps.reduce(|common, cells| &common & &cells).into_iter().flatten());
        }
        picked.into_iter().sorted().dedup().collect()
    }

    /// Ascending. With nothing picked, they are the cells that begin a move, and those where the chosen piece can go.
    pub fn targets(&self) -> Vec<Target> {
        let mut targets: BTreeMap<usize, Option<usize>> = BTreeMap::new();
        for (place, choice) in self.listed().into_iter().enumerate() {
            let choice = &self.choices.available[choice];
            let depth = self.selection.picks.len().max(usize::from(self.begins_with_chosen_piece(choice)));
            for cell in choice.steps.get(depth).into_iter().flat_map(|step| &step.cells) {
                let makes = is_settled(choice, depth + 1).then_some(place);
                targets.entry(*cell).and_modify(|makes| *makes = None).or_insert(makes);
            }
        }
        if !self.is_picking() {
            let firsts = self.choices.available.iter().filter_map(|choice| choice.steps.first());
            for cell in firsts.flat_map(|step| &step.cells) {
                targets.entry(*cell).or_default();
            }
        }
        targets.into_iter().map(|(cell, makes)| Target { cell, makes }).collect()
    }

    /// The cells to pick for the move that the list's cursor is on.
    pub fn pointed_at(&self) -> Vec<usize> {
        let Some(choice) = self.listed().get(self.cursor).copied() else { return Vec::new() };
        self.choices.available[choice].steps.iter().flat_map(|step| step.cells.iter().copied()).collect()
    }

    pub(super) fn begins_with_chosen_piece(&self, choice: &Choice) -> bool {
        let (Some(piece), [first, _, ..]) = (self.piece, &choice.steps[..]) else { return false };
        choice.handle.piece == Some(piece) && first.cells == covered(&self.scene, &self.now().state, piece)
    }

    pub(super) fn pick(&mut self, cell: usize) -> Result<()> {
        if self.scene.frame().is_none_or(|frame| cell >= frame.cells()) {
            return Ok(());
        }
        self.cell = cell;
        self.list_has_focus = false;
        if self.is_picking() {
            let mut going_on = self.matching(&self.selection.candidates, self.selection.picks.len(), cell);
            going_on.extend(self.dragged_to(cell));
            if !going_on.is_empty() {
                return self.narrow([&self.selection.picks[..], &[cell]].concat(), going_on);
            }
            if self.picked().contains(&cell) {
                return self.pick_again();
            }
        }
        let all: Vec<usize> = (0..self.choices.available.len()).collect();
        let beginning = self.matching(&all, 0, cell);
        let is_own = self.holds_own_piece(cell);
        if beginning.is_empty() && is_own && !(self.is_picking() && self.names_stopped_move(cell)) {
            self.drop_selection();
            self.complaint = self.why_not_pick(cell);
            return Ok(());
        }
        if self.is_picking() && (beginning.is_empty() || (!is_own && self.names_stopped_move(cell))) {
            self.complaint = self.why_not_pick(cell);
            // The cell begins another move, which picking it once more will do.
            if !beginning.is_empty() {
                self.drop_selection();
            }
            return Ok(());
        }
        if beginning.is_empty() { self.send_piece(&all, cell) } else { self.narrow(vec![cell], beginning) }
    }

    /// The moves that shift the picked row or column toward the cell.
    fn dragged_to(&self, cell: usize) -> Vec<usize> {
        let Selection { picks, candidates } = &self.selection;
        let (Some(from), Some(frame)) = (picks.last(), self.scene.frame()) else { return Vec::new() };
        let goes_there = |choice: &usize| {
            let Choice { handle, steps, .. } = &self.choices.available[*choice];
            let mut way = handle.direction.into_iter().flat_map(|way| ray(*from, way, Frame { wrap: false, ..frame }));
            steps.get(picks.len()).is_some_and(|step| step.cells.is_empty()) && way.contains(&cell)
        };
        candidates.iter().copied().filter(goes_there).collect()
    }

    /// Whether a piece of the player's is on the cell, even one that cannot move now.
    pub(super) fn holds_own_piece(&self, cell: usize) -> bool {
        let movable = self.pieces();
        let groups = self.scene.model.schema().groups.iter();
        let mut own = groups.filter(|group| movable.iter().any(|piece| group.contains(piece))).cloned().flatten();
        own.any(|piece| covered(&self.scene, &self.now().state, piece).contains(&cell))
    }

    /// No move begins at the cell. The chosen piece goes there, or else the only one that can.
    fn send_piece(&mut self, all: &[usize], cell: usize) -> Result<()> {
        let available = &self.choices.available;
        let (own, others): (Vec<usize>, Vec<usize>) = all
            .iter()
            .filter(|choice| available[**choice].handle.piece.is_some())
            .partition(|choice| self.begins_with_chosen_piece(&available[**choice]));
        let mut arriving = self.matching(&own, 1, cell);
        if arriving.is_empty() {
            arriving = self.matching(&others, 1, cell);
            arriving.retain(|choice| available[*choice].steps[1].cells.contains(&cell));
        }
        let mut starts = arriving.iter().filter_map(|choice| available[*choice].steps[0].cells.first()).dedup();
        match (starts.next(), starts.next()) {
            (Some(start), None) => return self.narrow(vec![*start, cell], arriving),
            (Some(_), Some(_)) => self.complaint = Some("Several pieces can go there: pick one first.".to_owned()),
            (None, _) => self.complaint = self.why_not_pick(cell),
        }
        Ok(())
    }

    /// Those of `choices` whose step at `depth` is the cell, or failing that is near it.
    fn matching(&self, choices: &[usize], depth: usize, cell: usize) -> Vec<usize> {
        let choice = |position: &usize| &self.choices.available[*position];
        let accepts = |position: &usize| choice(position).steps.get(depth).is_some_and(|step| step.accepts(cell));
        let mut found: Vec<usize> = choices.iter().copied().filter(accepts).collect();
        let is_exact = |position: &usize| choice(position).steps[depth].cells.contains(&cell);
        // The cell that a move changes in its column does not make the column any less another move's.
        let is_line = |position: &usize| depth == 0 && choice(position).handle.takes_cell;
        if found.iter().any(is_exact) || self.holds_own_piece(cell) {
            found.retain(|position| is_exact(position) || is_line(position));
        }
        // A long piece covers the cell after a short drive and after a longer one.
        let is_landing = |position: &usize| {
            let Choice { handle, steps, .. } = choice(position);
            handle.piece.is_some() && handle.direction.is_some() && !handle.takes_cell && depth + 1 == steps.len()
        };
        if found.iter().all(is_landing) && found.iter().map(|position| choice(position).handle).all_equal() {
            return found
                .into_iter()
                .min_set_by_key(|position| choice(position).shift.map(|by| by.row.abs() + by.col.abs()));
        }
        found
    }

    fn narrow(&mut self, picks: Vec<usize>, candidates: Vec<usize>) -> Result<()> {
        let first = &self.choices.available[candidates[0]];
        self.piece = first.handle.piece.or(self.piece);
        if candidates.len() == 1 && is_settled(first, picks.len()) {
            return self.make(candidates[0]);
        }
        self.selection = Selection { picks, candidates };
        self.cursor = 0;
        Ok(())
    }

    /// Makes a move that needs no other cell, or else puts down what was picked.
    fn pick_again(&mut self) -> Result<()> {
        let Selection { picks, candidates } = &self.selection;
        let mut in_order = candidates.get(self.cursor).into_iter().chain(candidates);
        match in_order.find(|choice| self.choices.available[**choice].steps.len() <= picks.len()) {
            Some(choice) => self.make(*choice)?,
            None => self.drop_selection(),
        }
        Ok(())
    }

    pub(super) fn drop_selection(&mut self) {
        self.selection = Selection::default();
        self.cursor = 0;
        self.list_has_focus = false;
    }
}

/// Whether so many picks are enough for the move.
fn is_settled(choice: &Choice, picks: usize) -> bool {
    choice.steps.iter().skip(picks).all(|step| step.is_optional)
}
