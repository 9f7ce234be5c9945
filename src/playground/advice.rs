//! Searches for hints and for an opponent's replies, in another worker than the one that holds the game.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Answer;
use super::level::Level;
use super::path::Path;
use crate::diagnostic::Result;
use crate::engine::{Case, Model, PackedState, Route, Strategy};
use crate::tools::play::{Advice, Outlook, along, hint_meter};

/// What a search found out about one position, with no state in it.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Finding {
    /// The moves of a best route.
    Route(Vec<u32>),
    /// Against an opponent: the player's best move, and how many moves best play has.
    Winnable {
        next: usize,
        moves: usize,
    },
    /// The opponent's best move.
    Reply(usize),
    Lost,
    Unknown(String),
}

impl Finding {
    pub fn into_advice(self, model: Model<'_>, position: PackedState) -> Result<Advice> {
        let outlook = match self {
            Self::Route(moves) => return along(model, &Route { start: position, moves, cost: 0 }),
            Self::Reply(reply) => return Ok(Advice::Reply(position, reply)),
            Self::Winnable { next, moves } => Outlook::Winnable { next, moves },
            Self::Lost => Outlook::Lost,
            Self::Unknown(why) => Outlook::Unknown(why),
        };
        Ok(Advice::Outlooks(vec![(position, outlook)]))
    }
}

#[derive(Deserialize)]
pub(super) struct Asking {
    #[serde(flatten)]
    level: Level,
    path: Path,
}

thread_local! {
    /// It serves every position that play can reach from where it was worked out.
    static STRATEGY: RefCell<Option<(Rc<Case>, Strategy)>> = const { RefCell::new(None) };
}

pub(super) fn advise(Asking { level, path }: Asking) -> Answer {
    let case = level.kept_case()?;
    let search = || {
        let model = case.model()?;
        let position = path.end(model)?;
        if model.has_opponent() {
            return best_play(&case, &position);
        }
        let route = model.best_route_from(&position, &hint_meter(&case.settings.limits))?;
        Ok(route.map_or(Finding::Lost, |route| Finding::Route(route.moves)))
    };
    Ok(json!(search().map_err(|problem| case.error(problem))?))
}

fn best_play(case: &Rc<Case>, position: &PackedState) -> Result<Finding> {
    let model = case.model()?;
    let kept = STRATEGY.take().filter(|(own, strategy)| Rc::ptr_eq(own, case) && strategy.prospect(position).is_some());
    let strategy = match kept {
        Some((_, strategy)) => strategy,
        None => model.strategy(Some(position), &hint_meter(&case.settings.limits))?,
    };
    let finding = match (strategy.best_move(position), Outlook::of_best_play(&strategy, position)) {
        (Some(reply), _) if model.is_opponents_turn(position)? => Finding::Reply(reply),
        (_, Some(Outlook::Winnable { next, moves })) => Finding::Winnable { next, moves },
        (_, Some(Outlook::Lost)) => Finding::Lost,
        (_, Some(Outlook::Unknown(_)) | None) => Finding::Unknown("play has ended".to_owned()),
    };
    STRATEGY.set(Some((case.clone(), strategy)));
    Ok(finding)
}
