//! Plays a puzzle in the terminal.

mod adviser;
mod choice;
mod game;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use adviser::{advise, hint_meter};
use game::{Game, Wish};
use terminal::Screen;

use crate::diagnostic::{Code, Error, Problem, Result};
use crate::engine::run::Case;
use crate::meter::{Limits, Meter};

/// How long to wait for a key before looking for advice again.
const TICK: Duration = Duration::from_millis(40);

/// Where the player left off.
pub(crate) struct Played {
    pub case: usize,
    pub solved: bool,
    pub cost: i64,
    pub moves: Vec<String>,
}

/// `hints` limits each search for advice.
pub(crate) fn play(cases: &[Case], hints: &Limits, colour: bool) -> Result<Played, Error> {
    let first = cases.first().ok_or_else(|| Problem::new(Code::Input, "the input has no case to play"))?;
    first.validate().map_err(|problem| first.error(problem))?;
    let (mut screen, mut level) = (Screen::open()?, 0);
    loop {
        let case = &cases[level];
        let mut game = Game::new(case, cases.len()).map_err(|problem| case.error(problem))?;
        match run(&mut game, &mut screen, hints, colour).map_err(|problem| case.error(problem))? {
            Wish::NextCase => level = (level + 1) % cases.len(),
            Wish::PreviousCase => level = (level + cases.len() - 1) % cases.len(),
            Wish::Quit => return Ok(game.played()),
        }
    }
}

/// Ends a search when its position is left, however that happens.
struct Pondering(Arc<Meter>);

impl Drop for Pondering {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Takes keys, while another thread searches from the position on the screen.
fn run(game: &mut Game<'_>, screen: &mut Screen, hints: &Limits, colour: bool) -> Result<Wish> {
    std::thread::scope(|scope| {
        loop {
            let (position, pondering, (sender, advice)) = (game.packed(), Pondering(hint_meter(hints)), channel());
            let (case, meter, from) = (game.case, pondering.0.clone(), position.clone());
            if game.needs_advice() {
                scope.spawn(move || sender.send(advise(case, &from, &meter)));
            }
            while game.packed() == position {
                advice.try_iter().for_each(|advice| game.learn(advice));
                screen.show(|frame| view::draw(frame, game, colour))?;
                if let Some(wish) = screen.key(TICK)?.map(|key| game.press(key)).transpose()?.flatten() {
                    return Ok(wish);
                }
            }
        }
    })
}
