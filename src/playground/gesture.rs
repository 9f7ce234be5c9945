//! What the player does in the page, as the actions of a game.

use serde::Deserialize;

use crate::diagnostic::Result;
use crate::language::board::{Point, Side};
use crate::tools::play::{Action, Arrows, Game};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Way {
    Up,
    Down,
    Left,
    Right,
}

impl From<Way> for Side {
    fn from(way: Way) -> Self {
        match way {
            Way::Up => Self::Up,
            Way::Down => Self::Down,
            Way::Left => Self::Left,
            Way::Right => Self::Right,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Gesture {
    Arrow(Way),
    Veer(Way, Way),
    Pick(usize),
    Make(usize),
    /// With the cells under its two ends.
    Swipe {
        from: Option<usize>,
        to: Option<usize>,
        side: Way,
    },
    Confirm,
    Cancel,
    NextMove,
    PreviousMove,
    NextPiece,
    PreviousPiece,
    ToggleCursor,
    ToggleWarning,
    Undo,
    Restart,
    NextStart,
    Hint,
}

impl Gesture {
    pub fn perform(self, game: &mut Game<'_>) -> Result<()> {
        game.act(match self {
            Self::Swipe { from, to, side } => return swipe(game, from, to, side.into()),
            Self::Arrow(way) => Action::Arrow(way.into()),
            Self::Veer(vertical, horizontal) => Action::Veer(vertical.into(), horizontal.into()),
            Self::Pick(cell) => Action::Pick(cell),
            Self::Make(position) => Action::Make(position),
            Self::Confirm => Action::Confirm,
            Self::Cancel => Action::Cancel,
            Self::NextMove => Action::NextMove,
            Self::PreviousMove => Action::PreviousMove,
            Self::NextPiece => Action::NextPiece,
            Self::PreviousPiece => Action::PreviousPiece,
            Self::ToggleCursor => Action::ToggleCursor,
            Self::ToggleWarning => Action::ToggleWarning,
            Self::Undo => Action::Undo,
            Self::Restart => Action::Restart,
            Self::NextStart => Action::NextStart,
            Self::Hint => Action::Hint,
        })
    }
}

/// A swipe takes the piece that it starts on. It steers, or where arrow keys would not, it picks its two ends.
fn swipe(game: &mut Game<'_>, from: Option<usize>, to: Option<usize>, side: Side) -> Result<()> {
    game.act(Action::Cancel)?;
    let is_held = |piece: &usize| game.scene.covered(&game.now().state, *piece).any(|cell| Some(cell) == from);
    let held = game.pieces().into_iter().find(is_held);
    game.piece = held.or(game.piece);
    if game.arrows() == Arrows::Steer {
        let ends = from.zip(to).filter(|(from, to)| held.is_some() && from != to);
        let dragged = ends.and_then(|(from, to)| move_spanning(game, from, to));
        return game.act(dragged.map_or(Action::Steer(side), Action::Make));
    }
    let Some(from) = from else { return Ok(()) };
    game.act(Action::Pick(from))?;
    match to {
        _ if !game.is_picking() => Ok(()),
        Some(to) if game.targets().iter().any(|target| target.cell == to) => game.act(Action::Pick(to)),
        _ if game.arrows() == Arrows::Steer => game.act(Action::Steer(side)),
        Some(to) if to != from => game.act(Action::Pick(to)),
        _ => Ok(()),
    }
}

/// The position in the list of the move that takes the piece in hand as far as from one cell to the other.
fn move_spanning(game: &Game<'_>, from: usize, to: usize) -> Option<usize> {
    let frame = game.scene.frame()?;
    let (from, to) = (frame.point(from), frame.point(to));
    let shift = Point::new(to.row - from.row, to.col - from.col);
    game.listed().iter().position(|choice| game.choices.available[*choice].shift == Some(shift))
}
