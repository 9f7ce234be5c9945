//! What the mouse does.

use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::tools::play::{Action, Game};
use crate::tools::render::PlacedBoard;

/// What can be clicked on the screen as it was last drawn.
#[derive(Default)]
pub(super) struct Hotspots {
    pub board: PlacedBoard,
    pub board_area: Rect,
    /// Each with its position in `Game::listed`.
    pub moves: Vec<(Rect, usize)>,
}

impl Hotspots {
    pub fn cell_at(&self, at: Position) -> Option<usize> {
        let area = Some(self.board_area).filter(|area| area.contains(at))?;
        self.board.cell_at((at.y - area.y).into(), (at.x - area.x).into())
    }

    fn move_at(&self, at: Position) -> Option<usize> {
        self.moves.iter().find(|(area, _)| area.contains(at)).map(|(_, place)| *place)
    }
}

#[derive(Default)]
pub(super) struct Mouse {
    /// Where the button went down, if that was on the board. Letting go elsewhere ends a drag.
    pressed_at: Option<Position>,
}

impl Mouse {
    pub fn action(&mut self, event: MouseEvent, hotspots: &Hotspots, game: &Game<'_>) -> Option<Action> {
        let at = Position::new(event.column, event.row);
        let cell = hotspots.cell_at(at);
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                self.pressed_at = cell.map(|_| at);
                cell.map(Action::Pick).or_else(|| hotspots.move_at(at).map(Action::Make))
            }
            MouseEventKind::Up(MouseButton::Left) => {
                let from = hotspots.cell_at(self.pressed_at.take()?);
                let is_dragged = cell != from && game.is_picking();
                cell.filter(|cell| is_dragged && !game.picked().contains(cell)).map(Action::Pick)
            }
            MouseEventKind::Down(MouseButton::Right) => Some(Action::Cancel),
            MouseEventKind::ScrollDown => Some(Action::NextMove),
            MouseEventKind::ScrollUp => Some(Action::PreviousMove),
            _ => None,
        }
    }
}
