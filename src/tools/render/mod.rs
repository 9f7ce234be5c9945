//! Draws the states and routes of any puzzle: as text, as SVG and as DOT.

mod destination;
mod dot;
mod grid;
mod ink;
mod journey;
mod picture;
mod scene;
mod solution;
mod svg;
mod trail;
mod window;

pub(crate) use destination::Destination;
pub(crate) use dot::dot;
pub(crate) use ink::{Ink, Line, Look, flow, side_by_side, wrapped};
pub(crate) use journey::Journey;
pub(crate) use picture::{Picture, Shading};
pub(crate) use scene::{Mover, Scene};
pub(crate) use solution::{CUT_MARK, MOVES_HEADING, SOLVED, move_list, solution, steps};
pub(crate) use svg::{solution_svg, unsolved_svg};
pub(crate) use trail::Trail;

use crate::diagnostic::Result;
use crate::engine::run::Case;

/// The first least-cost route of a case as `maze solve` shows it, or `None` if it has no goal or no solution.
pub(crate) fn best_route_text(case: &Case, look: Look) -> Result<Option<String>> {
    if case.instance.program.goal.is_none() {
        return Ok(None);
    }
    let Some(path) = case.best_route()? else { return Ok(None) };
    let scene = Scene::new(case.puzzle()?)?;
    Ok(Some(look.text(&solution(&scene, &Journey::new(&scene, &path)?, look))))
}
