//! The whole `maze` command, with one more rule: `bounce(ball, direction, distance)`.
//!
//! Try `cargo run --example billiards -- run table.maze`, with the spec of docs/extending.md.

use std::process::ExitCode;

use mazelang::Direction;
use mazelang::rule::{Piece, Rule, Rules, Stop, World};

struct Bounce;

impl Rule for Bounce {
    type Arguments = (Piece, Direction, i64);
    const DOC: &str = "Rolls the piece so many cells, glancing off whatever is in its way.";

    fn apply(&self, world: &mut World<'_, '_>, (ball, mut way, distance): Self::Arguments) -> Result<(), Stop> {
        if distance < 0 {
            return Err(Stop::error(format!("a ball cannot roll {distance} cells")).help("turn the direction round"));
        }
        for _ in 0..distance {
            let row = if world.can_step(ball, Direction::new(way.row, 0))? { way.row } else { -way.row };
            let col = if world.can_step(ball, Direction::new(0, way.col))? { way.col } else { -way.col };
            way = Direction::new(row, col);
            // It comes straight back off a corner that it hits head on.
            if !world.can_step(ball, way)? {
                way = Direction::new(-row, -col);
            }
            world.step(ball, way)?;
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    mazelang::cli::main_with(Rules::new().with("bounce", Bounce))
}
