//! Takes keys, while another thread searches from the position on the screen.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::keys::{Leave, press};
use super::screen::Screen;
use super::view;
use crate::diagnostic::{Code, Error, Problem, Result};
use crate::engine::Case;
use crate::meter::{Limits, Meter};
use crate::tools::play::{Game, Played, advise, hint_meter};

/// How long to wait for a key before looking for advice again.
const TICK: Duration = Duration::from_millis(40);

/// `hints` limits each search for advice.
pub(super) fn play(cases: &[Case], hints: &Limits, colour: bool, mut warns: bool) -> Result<Played, Error> {
    let first = cases.first().ok_or_else(|| Problem::new(Code::Input, "the input has no case to play"))?;
    first.validate().map_err(|problem| first.error(problem))?;
    let mut screen = Screen::open()?;
    let mut level = 0;
    loop {
        let case = &cases[level];
        let mut game = Game::new(case, cases.len()).map_err(|problem| case.error(problem))?;
        game.warns = warns;
        let leave = run(&mut game, &mut screen, hints, colour).map_err(|problem| case.error(problem))?;
        warns = game.warns;
        match leave {
            Leave::NextCase => level = (level + 1) % cases.len(),
            Leave::PreviousCase => level = (level + cases.len() - 1) % cases.len(),
            Leave::Quit => return Ok(game.played()),
        }
    }
}

/// Ends a search when its position is left, however that happens.
struct CancelOnDrop(Arc<Meter>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn run(game: &mut Game<'_>, screen: &mut Screen, hints: &Limits, colour: bool) -> Result<Leave> {
    std::thread::scope(|scope| {
        loop {
            let position = game.position();
            let search = CancelOnDrop(hint_meter(hints));
            let (sender, advice) = channel();
            let mut unused_sender = Some(sender);
            while game.position() == position {
                if let Some(sender) = unused_sender.take_if(|_| game.needs_advice()) {
                    let (model, from, meter) = (game.scene.model, position.clone(), search.0.clone());
                    scope.spawn(move || sender.send(advise(model, &from, &meter)));
                }
                if let Ok(advice) = advice.try_recv() {
                    game.learn(advice)?;
                    continue;
                }
                screen.show(|frame| view::draw(frame, game, colour))?;
                if let Some(key) = screen.key(TICK)?
                    && let Some(leave) = press(game, key)?
                {
                    return Ok(leave);
                }
            }
        }
    })
}
