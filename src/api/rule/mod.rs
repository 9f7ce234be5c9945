//! Movement rules written in Rust.
//!
//! Implement [`Rule`], name it in [`Rules`], and give those to a [`Loader`](crate::Loader) or to `cli::main_with`. Specs
//! then call it as they call `step`.
//!
//! ```
//! use mazelang::rule::{Piece, Rule, Rules, Stop, World};
//! use mazelang::{Direction, Loader, Options};
//!
//! struct Vault;
//!
//! impl Rule for Vault {
//!     type Arguments = (Piece, Direction);
//!     const DOC: &str = "Jumps over the wall next to the piece.";
//!
//!     fn apply(&self, world: &mut World<'_, '_>, (piece, way): Self::Arguments) -> Result<(), Stop> {
//!         let hurdle = world.shift(world.cell(piece)?, way)?;
//!         world.require(!world.is_open(hurdle)?)?;
//!         world.step(piece, Direction::new(2 * way.row, 2 * way.col))
//!     }
//! }
//!
//! let spec = Loader::new().rules(Rules::new().with("vault", Vault)).text("track.maze", r##"
//!     input { board of ".#" }
//!     wall "#"
//!     piece me at top_left
//!     move jump(d in orthogonal) { vault(me, d) }
//!     goal me == bottom_right
//! "##)?;
//! assert_eq!(spec.run(".#.#.", &Options::new())?, ["2"]);
//! # Ok::<(), mazelang::Error>(())
//! ```

mod argument;
mod data;
pub(crate) mod panics;
mod stop;
mod world;

use std::sync::Arc;

pub use argument::{Argument, Arguments, Budget, Group, Piece, Var};
pub use data::Data;
pub use stop::Stop;
pub use world::World;

use crate::language::check::host::HostRule;

/// A movement rule written in Rust.
///
/// It must be pure: the same state and arguments give the same result. A search calls it from many threads, in any
/// order, and perhaps several times for one state.
pub trait Rule: Send + Sync + 'static {
    /// What a spec passes: one [`Argument`], or a tuple of up to eight. Each call is checked when the spec is loaded.
    type Arguments: Arguments;

    /// What it may do besides moving the pieces and changing the budgets and `var`s that it is given.
    const EFFECTS: &'static [Effect] = &[];

    /// What editors say about it.
    const DOC: &'static str = "";

    /// Does the rule's part of a move. An error or a panic is reported at the spec's call.
    fn apply(&self, world: &mut World<'_, '_>, arguments: Self::Arguments) -> Result<(), Stop>;
}

/// What a [`Rule`] must declare, because it decides how states are stored or searched. Doing one of these undeclared is
/// an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// It calls [`World::set_tile`].
    WritesBoard,
    /// It calls [`World::set_cost`].
    SetsCost,
    /// It calls [`World::remove`].
    RemovesPieces,
}

/// Rules, each under the name that specs call it by.
///
/// A spec's own names hide these. These hide the built-in names and those of `std/`, but only from the spec.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Rules(pub(crate) Vec<Arc<HostRule>>);

impl Rules {
    /// No rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `rule`, in place of any other of that name. If a spec could not write `name`, loading one is an error.
    pub fn with<R: Rule>(mut self, name: &str, rule: R) -> Self {
        self.0.retain(|other| other.name != name);
        self.0.push(Arc::new(HostRule {
            name: name.to_owned(),
            doc: R::DOC,
            parameters: <R::Arguments as argument::Unpack>::parameters(),
            writes_board: R::EFFECTS.contains(&Effect::WritesBoard),
            sets_cost: R::EFFECTS.contains(&Effect::SetsCost),
            removes: R::EFFECTS.contains(&Effect::RemovesPieces),
            code: Box::new(world::Hosted(rule)),
        }));
        self
    }
}
