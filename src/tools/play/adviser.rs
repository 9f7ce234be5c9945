//! Searches from the player's position.

use std::sync::Arc;

use super::Outlook;
use crate::diagnostic::Result;
use crate::engine::{Detail, Model, PackedState, Route};
use crate::meter::{Limits, Meter};

/// Unless `--max-states` says otherwise. Nobody asked for this search, so it should not fill the machine.
const MOST_STATES: u64 = 30_000_000;

/// What one search found out, about the position that it began at and perhaps about others.
pub(crate) type Advice = Vec<(PackedState, Outlook)>;

pub(crate) fn hint_meter(limits: &Limits) -> Arc<Meter> {
    Meter::start(Limits { states: limits.states.or(Some(MOST_STATES)), ..limits.clone() })
}

pub(crate) fn advise(model: Model<'_>, position: &PackedState, meter: &Meter) -> Advice {
    let advice = model.best_route_from(position, meter).and_then(|route| match route {
        Some(route) => along(model, &route),
        None => Ok(vec![(position.clone(), Outlook::Lost)]),
    });
    advice.unwrap_or_else(|problem| vec![(position.clone(), Outlook::Unknown(problem.message.clone()))])
}

/// A route settles every position on it.
fn along(model: Model<'_>, route: &Route) -> Result<Advice> {
    let mut positions = vec![route.start.clone()];
    model.replay(route, Detail::States, |step| positions.push(model.pack(step.state)))?;
    let outlook =
        |(made, next): (usize, &u32)| Outlook::Winnable { next: *next as usize, moves: route.moves.len() - made };
    Ok(positions.into_iter().zip(route.moves.iter().enumerate().map(outlook)).collect())
}
