//! A route as it goes from one worker to another. A packed state would not do: it may be a number in its worker's table.

use serde::{Deserialize, Serialize};

use super::bad_request;
use crate::diagnostic::Result;
use crate::engine::{Model, PackedState, Route};

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Path {
    /// A position among the start states.
    pub start: usize,
    /// Each move's position among the successors of its state.
    pub moves: Vec<u32>,
}

impl Path {
    pub fn of(model: Model<'_>, route: &Route) -> Self {
        Self { start: model.starts().position(|start| start == route.start).unwrap_or(0), moves: route.moves.clone() }
    }

    /// Its cost is left for whoever replays it to add up.
    pub fn route(&self, model: Model<'_>) -> Result<Route> {
        let start = model.starts().nth(self.start).ok_or_else(|| bad_request("there is no such start"))?;
        Ok(Route { start, moves: self.moves.clone(), cost: 0 })
    }

    pub fn end(&self, model: Model<'_>) -> Result<PackedState> {
        let route = self.route(model)?;
        Ok(model.states_on(&route)?.pop().unwrap_or(route.start))
    }
}
