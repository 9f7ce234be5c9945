//! What each of the player's actions does.

use itertools::Itertools;

use super::change::covered;
use super::choice::Choice;
use super::game::Game;
use crate::diagnostic::Result;
use crate::language::board::{Point, Side};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// An arrow key, which does what `Game::arrows` says.
    Arrow(Side),
    /// Makes a move that goes that way.
    Steer(Side),
    /// Makes the move that goes between two sides: up or down, and then left or right.
    Veer(Side, Side),
    /// A click on a cell, by its index in the board's frame.
    Pick(usize),
    /// Enter: picks the cell under the board's cursor, or makes the move under the list's.
    Confirm,
    /// Puts down what is picked.
    Cancel,
    /// Makes the move at a position of `Game::listed`.
    Make(usize),
    NextMove,
    PreviousMove,
    /// The next piece, or where there is no other, the next cell that can be picked.
    NextPiece,
    PreviousPiece,
    /// Gives the arrow keys to the board's cursor, or takes them back.
    ToggleCursor,
    /// Turns the notice that the puzzle can no longer be won off or on.
    ToggleWarning,
    Undo,
    Restart,
    NextStart,
    Hint,
}

/// What the arrow keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrows {
    Steer,
    MoveCursor,
    BrowseList,
}

impl Game<'_> {
    pub fn act(&mut self, action: Action) -> Result<()> {
        self.complaint = None;
        let listed = self.listed();
        match action {
            Action::Steer(_) | Action::Veer(..) | Action::Pick(_) | Action::Make(_)
                if self.awaits_opponent() || self.is_won() => {}
            Action::Arrow(side) => self.press_arrow(side)?,
            Action::Steer(side) => self.steer(side)?,
            Action::Veer(vertical, horizontal) => self.veer(vertical, horizontal)?,
            Action::Pick(cell) => self.pick(cell)?,
            Action::Confirm if self.arrows() == Arrows::MoveCursor && !self.list_has_focus => {
                self.act(Action::Pick(self.cell))?;
            }
            Action::Confirm => self.act(Action::Make(self.cursor))?,
            Action::Cancel => self.drop_selection(),
            Action::Make(position) if position < listed.len() => self.make(listed[position])?,
            Action::NextMove => self.point_at((self.cursor + 1) % listed.len().max(1)),
            Action::PreviousMove => self.point_at(self.cursor.checked_sub(1).unwrap_or(listed.len().saturating_sub(1))),
            Action::NextPiece => self.go_round(true),
            Action::PreviousPiece => self.go_round(false),
            Action::ToggleCursor if self.can_toggle_cursor() => {
                self.drop_selection();
                self.wants_cursor = Some(self.arrows() != Arrows::MoveCursor);
            }
            Action::ToggleWarning => {
                self.warns = !self.warns;
                let verb = if self.warns { "will" } else { "will not" };
                self.complaint = Some(format!("You {verb} be told when the puzzle can no longer be won."));
            }
            Action::Undo if self.is_picking() => self.drop_selection(),
            Action::Undo => self.undo()?,
            Action::Restart => self.begin(self.start)?,
            Action::NextStart if self.starts() > 1 => self.begin((self.start + 1) % self.starts())?,
            Action::Hint => {
                self.wants_hint = true;
                self.point_at_hint();
            }
            Action::Make(_) | Action::NextStart | Action::ToggleCursor => {}
        }
        Ok(())
    }

    pub fn arrows(&self) -> Arrows {
        let usual = match self.wants_cursor {
            Some(true) if self.can_toggle_cursor() => Arrows::MoveCursor,
            _ if self.choices.have_sides() => Arrows::Steer,
            None if self.choices.take_cells() || self.is_all_on_board() => Arrows::MoveCursor,
            _ => Arrows::BrowseList,
        };
        if !self.is_picking() {
            return usual;
        }
        let candidates = self.selection.candidates.iter().map(|choice| &self.choices.available[*choice]);
        let has_side = |choice: &Choice| choice.handle.side().is_some();
        if candidates.clone().all(|choice| choice.steps.len() <= self.selection.picks.len()) {
            Arrows::BrowseList
        } else if candidates.clone().all(has_side) || (usual == Arrows::Steer && candidates.clone().any(has_side)) {
            Arrows::Steer
        } else {
            Arrows::MoveCursor
        }
    }

    /// The cell that the board's cursor is on, while the arrow keys move it.
    pub fn board_cursor(&self) -> Option<usize> {
        (self.arrows() == Arrows::MoveCursor).then_some(self.cell)
    }

    pub fn can_toggle_cursor(&self) -> bool {
        self.choices.take_cells() || self.choices.available.iter().any(|choice| !choice.steps.is_empty())
    }

    /// Whether `Action::Veer` could make a move.
    pub fn can_veer(&self) -> bool {
        let is_diagonal = |way: Point| way.row != 0 && way.row.abs() == way.col.abs();
        self.listed().iter().any(|choice| self.heading(*choice).is_some_and(is_diagonal))
    }

    fn is_all_on_board(&self) -> bool {
        let available = &self.choices.available;
        !available.is_empty() && available.iter().all(|choice| !choice.steps.is_empty())
    }

    fn press_arrow(&mut self, side: Side) -> Result<()> {
        match (self.arrows(), side) {
            (Arrows::Steer, _) => self.act(Action::Steer(side))?,
            (Arrows::MoveCursor, _) => {
                self.cell = self.scene.neighbour(self.cell, side).unwrap_or(self.cell);
                self.list_has_focus = false;
            }
            (Arrows::BrowseList, Side::Down) => self.act(Action::NextMove)?,
            (Arrows::BrowseList, Side::Up) => self.act(Action::PreviousMove)?,
            (Arrows::BrowseList, Side::Right) if self.is_picking() => self.act(Action::NextMove)?,
            (Arrows::BrowseList, Side::Left) if self.is_picking() => self.act(Action::PreviousMove)?,
            (Arrows::BrowseList, Side::Right) => self.go_round(true),
            (Arrows::BrowseList, Side::Left) => self.go_round(false),
        }
        Ok(())
    }

    fn steer(&mut self, side: Side) -> Result<()> {
        match self.first_listed(|choice| {
            let handle = self.choices.available[choice].handle;
            handle.side() == Some(side) && (self.is_picking() || !handle.takes_cell)
        }) {
            Some(choice) => self.make(choice)?,
            None => self.complaint = Some(self.why_not_go(side.offset(), side.name())),
        }
        Ok(())
    }

    fn veer(&mut self, vertical: Side, horizontal: Side) -> Result<()> {
        let way = Point::new(vertical.offset().row, horizontal.offset().col);
        let is_along =
            |own: Point| own.row.abs() == own.col.abs() && Point::new(own.row.signum(), own.col.signum()) == way;
        match self.first_listed(|choice| self.heading(choice).is_some_and(is_along)) {
            Some(choice) => self.make(choice)?,
            None => {
                self.complaint = Some(self.why_not_go(way, &format!("{} and {}", vertical.name(), horizontal.name())))
            }
        }
        Ok(())
    }

    /// Of several moves that go one way, the one under the cursor wins, and else the first.
    fn first_listed(&self, goes_there: impl Fn(usize) -> bool) -> Option<usize> {
        let listed = self.listed();
        listed.get(self.cursor).into_iter().chain(&listed).copied().find(|choice| goes_there(*choice))
    }

    /// Which way a move goes, once there is no other cell to pick for it.
    fn heading(&self, choice: usize) -> Option<Point> {
        let Choice { handle, shift, .. } = &self.choices.available[choice];
        if handle.takes_cell { handle.direction.filter(|_| self.is_picking()) } else { handle.direction.or(*shift) }
    }

    /// Puts the list's cursor on a move, and the board's on where it ends.
    pub(super) fn point_at(&mut self, position: usize) {
        self.cursor = position;
        self.list_has_focus = true;
        if let Some(choice) = self.listed().get(position) {
            self.follow(*choice);
        }
    }

    pub(super) fn follow(&mut self, choice: usize) {
        let Some(last) = self.choices.available[choice].steps.last() else { return };
        if !last.cells.contains(&self.cell) {
            self.cell = last.cells.first().copied().unwrap_or(self.cell);
        }
    }

    fn go_round(&mut self, forward: bool) {
        if self.arrows() == Arrows::MoveCursor && (self.is_picking() || !self.choices.have_rivals()) {
            let cells = self.targets().iter().map(|target| target.cell).collect_vec();
            self.cell = after(&cells, Some(self.cell), forward).unwrap_or(self.cell);
            self.list_has_focus = false;
            return;
        }
        self.drop_selection();
        self.piece = after(&self.pieces(), self.piece, forward);
        self.return_to_piece();
    }

    pub(super) fn return_to_piece(&mut self) {
        let first = self.piece.and_then(|piece| covered(&self.scene, &self.now().state, piece).pop_first());
        self.cell = first.unwrap_or(self.cell);
    }
}

/// The next of some ascending numbers, or the previous one, going round at the ends.
fn after(numbers: &[usize], own: Option<usize>, forward: bool) -> Option<usize> {
    let next = if forward {
        numbers.iter().find(|number| Some(**number) > own).or(numbers.first())
    } else {
        numbers.iter().rfind(|number| Some(**number) < own).or(numbers.last())
    };
    next.copied()
}
