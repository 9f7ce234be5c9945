//! Every engine gives the answers of the reference engine, and of solvers written plainly here.

mod compiling;
mod enumeration;
mod faults;
mod founding;
mod informed;
mod minimax;
mod packing;
mod puzzle_writer;
mod random_specs;
mod scale;
mod scripts;
mod sifting;
mod spec_writer;
mod templates;
mod twin;

use mazelang::{Engine, Options, Spec};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use twin::TwinSpec;

/// `MAZE_TEST_ROUNDS=100` makes each random test a hundred times as long.
fn seeds(count: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    let factor = std::env::var("MAZE_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

fn on(engine: Engine) -> Options {
    Options::new().engine(engine).threads(1)
}

fn tuned_options() -> [(&'static str, Options); 3] {
    [("auto", on(Engine::Auto)), ("native", on(Engine::Native)), ("unpruned", on(Engine::Auto).prune(false))]
}

#[track_caller]
fn load(text: &str) -> TwinSpec {
    match Spec::from_text(text) {
        Ok(spec) => TwinSpec { spec, text: text.to_owned() },
        Err(error) => panic!("{error} on line {:?} of\n{text}", error.reports()[0].line()),
    }
}
