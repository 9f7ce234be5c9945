//! Playing a puzzle move by move. It knows nothing of terminals, keys or threads.

mod adviser;
mod change;
mod choice;
mod controls;
mod coordinates;
mod game;
mod gesture;
mod notice;
mod picking;
mod refusal;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "playground")]
pub(crate) use adviser::{Advice, along};
pub(crate) use adviser::{advise, hint_meter};
pub(crate) use controls::{Action, Arrows};
pub(crate) use game::{Game, Outlook, Played};
