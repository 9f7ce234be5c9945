//! Searches from the player's position.

use std::sync::Arc;

use super::Outlook;
use crate::diagnostic::Result;
use crate::engine::{Model, PackedState, Route, Strategy};
use crate::meter::{Limits, Meter};

/// Unless `--max-states` says otherwise. Nobody asked for this search, so it should not fill the machine.
const MOST_STATES: u64 = 30_000_000;

/// What one search found out, about the position that it began at and perhaps about others.
pub(crate) enum Advice {
    Outlooks(Vec<(PackedState, Outlook)>),
    /// For a game against an opponent.
    Strategy(Box<Strategy>),
    /// The opponent's best move in one position, by a strategy that cannot be handed over.
    #[cfg_attr(not(feature = "playground"), allow(dead_code))]
    Reply(PackedState, usize),
}

pub(crate) fn hint_meter(limits: &Limits) -> Arc<Meter> {
    Meter::start(Limits { states: limits.states.or(Some(MOST_STATES)), ..limits.clone() })
}

pub(crate) fn advise(model: Model<'_>, position: &PackedState, meter: &Meter) -> Advice {
    let advice = if model.has_opponent() {
        model.strategy(Some(position), meter).map(|strategy| Advice::Strategy(strategy.into()))
    } else {
        model.best_route_from(position, meter).and_then(|route| match route {
            Some(route) => along(model, &route),
            None => Ok(Advice::Outlooks(vec![(position.clone(), Outlook::Lost)])),
        })
    };
    advice
        .unwrap_or_else(|problem| Advice::Outlooks(vec![(position.clone(), Outlook::Unknown(problem.message.clone()))]))
}

/// A route settles every position on it.
pub(crate) fn along(model: Model<'_>, route: &Route) -> Result<Advice> {
    let outlook =
        |(made, next): (usize, &u32)| Outlook::Winnable { next: *next as usize, moves: route.moves.len() - made };
    let outlooks = route.moves.iter().enumerate().map(outlook);
    Ok(Advice::Outlooks(model.states_on(route)?.into_iter().zip(outlooks).collect()))
}
