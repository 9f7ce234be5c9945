//! Holds a game from one request to the next.

use std::cell::RefCell;

use self_cell::self_cell;
use serde::Deserialize;

use super::advice::Finding;
use super::gesture::Gesture;
use super::level::Level;
use super::path::Path;
use super::position::position;
use super::{Answer, bad_request};
use crate::diagnostic::Result;
use crate::engine::Case;
use crate::tools::play::Game;

self_cell! {
    struct Sitting {
        owner: Case,
        #[not_covariant]
        dependent: Game,
    }
}

thread_local! {
    static SITTING: RefCell<Option<Sitting>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
pub(super) struct Beginning {
    #[serde(flatten)]
    level: Level,
    warns: bool,
    /// What had been played before the page was reloaded.
    played: Option<Path>,
}

pub(super) fn begin(Beginning { level, warns, played }: Beginning) -> Answer {
    SITTING.set(None);
    // The page itself goes from level to level.
    let sitting = Sitting::try_new(level.case()?, |case| Game::new(case, 1).map_err(|problem| case.error(problem)))?;
    SITTING.set(Some(sitting));
    with_game(|game| {
        game.warns = warns;
        played.map_or(Ok(()), |path| game.resume(path.start, &path.moves))
    })
}

#[derive(Deserialize)]
pub(super) struct Acting {
    action: Gesture,
}

pub(super) fn act(Acting { action }: Acting) -> Answer {
    with_game(|game| action.perform(game))
}

#[derive(Deserialize)]
pub(super) struct Learning {
    /// The way to where the search began, which the player may have left since.
    path: Path,
    advice: Finding,
}

pub(super) fn learn(Learning { path, advice }: Learning) -> Answer {
    with_game(|game| {
        let model = game.scene.model;
        game.learn(advice.into_advice(model, path.end(model)?)?)
    })
}

/// Answers with the position after `change`. An error ends the game, which it may have left between two positions.
fn with_game(change: impl FnOnce(&mut Game<'_>) -> Result<()>) -> Answer {
    let mut sitting = SITTING.take().ok_or_else(|| bad_request("no game has begun"))?;
    let answer = sitting.with_dependent_mut(|case, game| {
        // The clock limits each move, not the player.
        case.instance.meter.restart();
        change(game).map(|()| position(game)).map_err(|problem| case.error(problem))
    })?;
    SITTING.set(Some(sitting));
    Ok(answer)
}
