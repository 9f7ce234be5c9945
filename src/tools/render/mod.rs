//! Draws the states and routes of any puzzle: as text, as SVG and as DOT.

mod caveats;
mod destination;
mod dot;
mod ink;
mod journey;
mod palette;
mod picture;
mod scene;
mod snapshot;
mod solution;
mod svg;
mod text;
mod trail;
mod window;

pub(crate) use caveats::caveats;
pub(crate) use destination::{Destination, Subject};
pub(crate) use dot::dot;
pub(crate) use ink::{Ink, Line, Look, bulleted, flow, sentence, side_by_side, wrapped};
pub(crate) use journey::Journey;
pub(crate) use picture::{Picture, Shading};
pub(crate) use scene::{Mover, Scene};
pub(crate) use solution::{
    BEST_PLAY, CUT_MARK, MOVES_HEADING, SIDES, SOLVED, move_list, puzzle, route_drawings, solution, steps,
};
#[cfg(feature = "playground")]
pub(crate) use svg::state_svg;
pub(crate) use svg::{filmstrip_svg, puzzle_svg, solution_svg, unsolved_svg};
pub(crate) use text::PlacedBoard;
pub(crate) use trail::Trail;

use crate::diagnostic::Result;
use crate::engine::{Model, Route};

/// A route as `maze solve` shows it.
pub(crate) fn route_text(model: Model<'_>, route: &Route, look: Look) -> Result<String> {
    let scene = Scene::new(model)?;
    Ok(look.text(&solution(&scene, &Journey::new(&scene, route)?, look)))
}
