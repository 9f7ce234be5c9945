//! Playing a puzzle move by move. It knows nothing of terminals, keys or threads.

mod adviser;
mod choice;
mod game;

pub(crate) use adviser::{advise, hint_meter};
pub(crate) use game::{Action, Author, Game, Outlook, Played};
