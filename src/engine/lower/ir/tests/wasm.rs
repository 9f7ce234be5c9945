//! The same scripts, compiled to WebAssembly.

use std::sync::Arc;

use super::random::{BINARY_OPS, Dice};
use super::{Atom, Interval, Script, ScriptStep, ShownOnPanic, WORDS, build, meaning, seeds};
use crate::engine::native::wasm::tests::Sandbox;
use crate::language::eval::Instance;
use crate::meter::{Limits, Meter};

fn assert_compiled_right(script: &Script, dice: &mut Dice, states: usize, builds_in_constants: bool) {
    let instance = Instance::new(Arc::default(), 1, Meter::start(Limits::default()));
    let scheduled = build::build(script, &instance).ir.schedule(WORDS, false);
    let mut branching = Sandbox::new(&scheduled, &instance, builds_in_constants);
    let mut flat = Sandbox::new(&scheduled.flattened(), &instance, builds_in_constants);
    for _ in 0..states {
        let state = script.words.map(|range| dice.value_in(range));
        let expected = meaning::run(script, state).successors;
        assert_eq!(branching.successors(&state), expected, "scheduled, on {state:?}");
        assert_eq!(flat.successors(&state), expected, "flattened, on {state:?}");
    }
}

#[test]
fn random_scripts_keep_their_meaning() {
    for seed in seeds(2000) {
        let mut dice = Dice::new(seed);
        let script = dice.script();
        let _shown = ShownOnPanic(seed, &script);
        assert_compiled_right(&script, &mut dice, 12, seed % 3 > 0);
    }
}

#[test]
fn each_operation_is_right_on_any_words() {
    let (a, b, result) = (Atom::Earlier(0), Atom::Earlier(1), Atom::Earlier(WORDS));
    for op in BINARY_OPS {
        let steps = vec![ScriptStep::Binary(*op, a, b), ScriptStep::Emit([a, b, result])];
        let script = Script { words: [Interval::ANY; WORDS], steps };
        let _shown = ShownOnPanic(0, &script);
        assert_compiled_right(&script, &mut Dice::new(0), 2000, true);
    }
}
