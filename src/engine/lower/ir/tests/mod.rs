//! Holds the range analysis, and all that rests on it, to a plain interpreter on seeded random programs.

mod build;
mod interpret;
mod meaning;
mod random;
mod wasm;

use std::sync::Arc;

use super::{BinaryOp, CheckedOp, Interval, UnaryOp, interval};
use crate::language::eval::Instance;
use crate::meter::{Limits, Meter};
use random::{BINARY_OPS, CHECKED_OPS, Dice, UNARY_OPS};

/// The size of a state. Its words are the first values of a script.
const WORDS: usize = 3;

/// A small program. Each step adds one value to those in scope.
#[derive(Debug)]
struct Script {
    /// Where each word of the state lies.
    words: [Interval; WORDS],
    steps: Vec<ScriptStep>,
}

#[derive(Clone, Copy, Debug)]
enum Atom {
    Constant(i64),
    /// A position in the scope.
    Earlier(usize),
}

#[derive(Clone, Debug)]
enum ScriptStep {
    Word(Atom),
    Unary(UnaryOp, Atom),
    Binary(BinaryOp, Atom, Atom),
    Select(Guard, Atom, Atom),
    Truth(Guard),
    Field(Atom, Atom, u32),
    Checked(CheckedOp, Atom, Atom),
    Absolute(Atom),
    Quotient(Atom, Atom),
    Remainder(Atom, Atom),
    /// The value at a position after sorting.
    Sorted(Vec<Atom>, usize),
    /// The index is clamped.
    Load(Vec<i64>, Atom),
    /// Bails out unless the index, less the first, is that of a value.
    Lookup(Vec<Option<i64>>, i64, Atom),
    /// Bails out unless the value is in the range, and then vouches for that.
    Vouch(Atom, Interval),
    Require(Guard),
    /// The last value of the arm that is taken.
    If(Guard, Vec<ScriptStep>, Vec<ScriptStep>),
    /// Runs as often as the low two bits of `rounds` say. The body has the counter and the carried value in scope, and
    /// its last value is carried on.
    Loop {
        rounds: Atom,
        first: Atom,
        body: Vec<ScriptStep>,
    },
    /// Adds a successor.
    Emit([Atom; WORDS]),
}

#[derive(Clone, Debug)]
enum Guard {
    Compare(BinaryOp, Atom, Atom),
    Between(Atom, Interval),
    Not(Box<Guard>),
    And(Box<[Guard; 2]>),
    Or(Box<[Guard; 2]>),
}

/// What a run of a script shows.
#[derive(Debug, Default, PartialEq)]
struct Observed {
    /// Of each step, as far as it got.
    values: Vec<i64>,
    /// `None` if it bailed out.
    successors: Option<Vec<Vec<i64>>>,
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("MAZE_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

#[track_caller]
fn assert_within(value: i64, range: Interval, what: impl std::fmt::Debug) {
    assert!(range.low <= value && value <= range.high, "{value} is outside {range:?}: {what:?}");
}

#[test]
fn each_rule_holds_for_values_in_its_intervals() {
    let mut dice = Dice::new(0);
    for _ in 0..50_000 {
        let (x, y) = (dice.interval(), dice.interval());
        let (a, b) = (dice.value_in(x), dice.value_in(y));
        for op in UNARY_OPS {
            assert_within(meaning::unary(*op, a), interval::unary(*op), (op, a));
        }
        for op in BINARY_OPS {
            check_binary_rules(*op, (a, x), (b, y));
        }
        for op in CHECKED_OPS {
            if let Some(range) = interval::exact(*op, x, y) {
                let exact = meaning::checked(*op, a, b).unwrap_or_else(|| panic!("{op:?} overflows in {x:?}, {y:?}"));
                assert_within(exact, range, (op, x, y));
            }
        }
        if let Some((_, remainder)) = meaning::div_mod(a, b) {
            assert_within(remainder, interval::remainder(y), (a, b));
        }
        assert!(!x.fits_mask(b) || a & b == a, "{x:?} does not fit {b}");
    }
}

fn check_binary_rules(op: BinaryOp, (a, x): (i64, Interval), (b, y): (i64, Interval)) {
    let case = (op, a, x, b, y);
    let result = meaning::binary(op, a, b);
    assert_within(result, interval::binary(op, x, y), case);
    assert!(interval::decided(op, x, y).is_none_or(|decided| decided == result), "{case:?}");
    assert!(!op.commutes() || meaning::binary(op, b, a) == result, "{case:?}");
    if let Some([for_a, for_b]) = interval::assuming(op, result == 1, x, y) {
        assert_within(a, for_a, case);
        assert_within(b, for_b, case);
    }
}

/// A wrong simplification, or an overflow test that was dropped but would have fired, shows as a difference from the
/// script's meaning. The interpreters check every range and every index as they go.
#[test]
fn random_scripts_keep_their_meaning_their_ranges_and_their_indices() {
    let instance = Instance::new(Arc::default(), 1, Meter::start(Limits::default()));
    let mut node_kinds = interpret::KindsSeen::default();
    for seed in seeds(5000) {
        let mut dice = Dice::new(seed);
        let script = dice.script();
        let _shown = ShownOnPanic(seed, &script);
        let states: Vec<[i64; WORDS]> = (0..12).map(|_| script.words.map(|range| dice.value_in(range))).collect();
        let meanings: Vec<Observed> = states.iter().map(|state| meaning::run(&script, *state)).collect();

        let built = build::build(&script, &instance);
        node_kinds.add(&built.ir);
        for (state, meaning) in states.iter().zip(&meanings) {
            assert_eq!(interpret::run_nodes(&built, state), *meaning, "as nodes, on {state:?}");
        }
        let scheduled = built.ir.schedule(WORDS, false);
        for (state, meaning) in states.iter().zip(&meanings) {
            assert_eq!(
                interpret::run_routine(&scheduled, &instance, state),
                meaning.successors,
                "scheduled, on {state:?}"
            );
        }
        let flat = scheduled.flattened();
        for (state, meaning) in states.iter().zip(&meanings) {
            assert_eq!(interpret::run_routine(&flat, &instance, state), meaning.successors, "flattened, on {state:?}");
        }
    }
    node_kinds.assert_complete();
}

struct ShownOnPanic<'a>(u64, &'a Script);

impl Drop for ShownOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}: {:?}", self.0, self.1);
        }
    }
}

/// As in `if p.row == 1 { table[p.col] }`, where the column is worked out as the index less one row.
#[test]
fn a_remainder_folded_in_a_branch_is_no_index_outside_it() {
    let instance = Instance::new(Arc::default(), 1, Meter::start(Limits::default()));
    let (cell, cols) = (Atom::Earlier(0), Atom::Constant(3));
    let (row, col, cost) = (Atom::Earlier(WORDS), Atom::Earlier(WORDS + 1), Atom::Earlier(WORDS + 2));
    let arm =
        vec![ScriptStep::Remainder(cell, cols), ScriptStep::Load(vec![5, 9, 2], col), ScriptStep::Emit([cost; WORDS])];
    let branch = ScriptStep::If(Guard::Compare(BinaryOp::Equal, row, Atom::Constant(1)), arm, Vec::new());
    let script = Script { words: [Interval::indices(9); WORDS], steps: vec![ScriptStep::Quotient(cell, cols), branch] };
    let flat = build::build(&script, &instance).ir.schedule(WORDS, false).flattened();
    for index in 0..9 {
        let state = [index; WORDS];
        assert_eq!(interpret::run_routine(&flat, &instance, &state), meaning::run(&script, state).successors);
    }
}
