//! Rules written in Rust, through the public API alone.

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::time::Duration;

use mazelang::miette::Diagnostic;
use mazelang::rule::{Arguments, Budget, Effect, Group, Piece, Rule, Rules, Stop, Var, World};
use mazelang::{Cell, Direction, Engine, Error, Loader, Options};
use proptest::prelude::{ProptestConfig, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

/// A closure as a rule, with every effect or with none.
struct Closure<A, F, const FREE: bool>(F, PhantomData<fn(A)>);

trait Body<A>: Fn(&mut World<'_, '_>, A) -> Result<(), Stop> + Send + Sync + 'static {}

impl<A, F: Fn(&mut World<'_, '_>, A) -> Result<(), Stop> + Send + Sync + 'static> Body<A> for F {}

impl<A: Arguments + 'static, F: Body<A>, const FREE: bool> Rule for Closure<A, F, FREE> {
    type Arguments = A;
    const EFFECTS: &[Effect] = if FREE { &[Effect::WritesBoard, Effect::SetsCost, Effect::RemovesPieces] } else { &[] };

    fn apply(&self, world: &mut World<'_, '_>, arguments: A) -> Result<(), Stop> {
        self.0(world, arguments)
    }
}

/// One rule, called `act`, that declares no effect.
fn plain<A: Arguments + 'static>(body: impl Body<A>) -> Rules {
    Rules::new().with("act", Closure::<_, _, false>(body, PhantomData))
}

fn with_effects<A: Arguments + 'static>(body: impl Body<A>) -> Rules {
    Rules::new().with("act", Closure::<_, _, true>(body, PhantomData))
}

/// What every engine prints, or the error that every engine gives.
#[track_caller]
fn run(rules: &Rules, spec: &str, input: &str) -> Result<String, String> {
    let spec = Loader::new().rules(rules.clone()).text("spec.maze", spec).map_err(described)?;
    let [auto, native, reference] = [Engine::Auto, Engine::Native, Engine::Reference]
        .map(|engine| spec.run(input, &Options::new().engine(engine)).map(|lines| lines.join("\n")).map_err(described));
    assert_eq!((&auto, &native), (&reference, &reference));
    reference
}

fn described(error: Error) -> String {
    let report = &error.reports()[0];
    format!("{}:{} {}: {report}", report.line().unwrap(), report.column().unwrap(), report.code().unwrap())
}

/// `body` stands on line 2, from column 1.
fn corridor(body: &str) -> String {
    format!(
        "board 1 by 4 of \".x\"; piece me at top_left; budget fuel = 2; var n: 0..1 = 0; move go {{\n{body}\n}}\nprint states()"
    )
}

const QUARRY: &str = r##"
    input { board of "SGB.#" }
    wall "#"
    piece me at "S"
    pieces boxes at "B"
    budget charges = 1 of 2
    var last: orthogonal = down
    var blasted: set of cells() = {}
    move go(d in orthogonal) {
        // Compiled code expands the states of the second row, and hands back the others in the middle of a loop.
        for _round in 1..me.col / 3 + 1 {
            if me.row == 1 { act(me, d, boxes, charges, last, blasted) } else { step(me, d) }
        }
    }
    goal me on "G"
    print states(), shortest() otherwise -1, route() otherwise "none", seen(list(blasted)), costs(last)[up] otherwise -1
"##;

const QUARRYING: &str = r##"
    rule act(p, d, group, charges, last, blasted) {
        let ahead = p + d
        if ahead in group {
            if can_step(group[ahead], d) { step(group[ahead], d) } else { remove(group[ahead]); refill(charges, 1) }
        } else if ahead on "#" {
            spend(charges, 1)
            board[ahead] = "."
            blasted += ahead
            cost += charges + 2
            label = "blast"
        }
        if d != last { cost += 1 }
        last = d
        step(p, d)
    }
"##;

type Quarrying = (Piece, Direction, Group, Budget, Var<Direction>, Var<Vec<Cell>>);

fn quarry(world: &mut World<'_, '_>, (me, way, boxes, charges, last, blasted): Quarrying) -> Result<(), Stop> {
    let ahead = world.shift(world.cell(me)?, way)?;
    if let Some(other) = world.piece_at(boxes, ahead)? {
        if world.can_step(other, way)? {
            world.step(other, way)?;
        } else {
            world.remove(other)?;
            world.refill(charges, 1)?;
        }
    } else if world.tile(ahead)? == Some('#') {
        world.spend(charges, 1)?;
        world.set_tile(ahead, '.')?;
        world.set(blasted, [vec![ahead], world.get(blasted)?].concat())?;
        world.set_cost(world.cost() + world.left(charges)? + 2)?;
        world.set_label("blast")?;
    }
    world.set_cost(world.cost() + i64::from(world.get(last)? != way))?;
    world.set(last, way)?;
    world.step(me, way)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rule_means_what_its_twin_in_the_language_means(input in "S[.#]B[.#]\n[.#B]{2}#G", wrap: bool) {
        let spec = format!("{}{QUARRY}", if wrap { "wrap" } else { "" });
        let twin = run(&Rules::new(), &format!("{QUARRYING}{spec}"), &input).unwrap();
        prop_assert_eq!(run(&with_effects(quarry), &spec, &input), Ok(twin));
    }
}

#[test]
fn a_rule_reads_the_board_and_its_arguments() {
    let rules = plain(|world: &mut World, (cars, words, flag): (Group, Vec<String>, bool)| {
        let [long, short] = world.pieces(cars)?[..] else { return Err(Stop::error("two cars are needed")) };
        let (first, last) = world.corners()?;
        let facts = [world.is_inside(last)?, world.is_open(last)?, world.is_free(first)?, world.fits(short, last)?];
        let fenced = world.has_fence(first, Direction::new(0, 1))?;
        let covered = world.cells(long)?.len();
        world.set_label(&format!("{words:?} {flag} {facts:?} {fenced} {covered} {:?}", world.tile::<i64>(first)?))
    });
    let spec = r#"input { board of 0..2 }; pieces cars at [1, 2] shaped
        move look { act(cars, {"b", "a"}, true) }; print route(to: true, exactly: 1)"#;
    assert_eq!(run(&rules, spec, "1 1 2 0").unwrap(), r#"["a", "b"] true [true, true, false, true] false 2 Some(1)"#);
}

#[test]
fn a_budget_given_to_a_rule_is_not_pruned() {
    // The gate opens only to an empty purse, which pruning would skip.
    let spec = |call: &str| {
        format!(
            "budget coins = 3; var through = false; move pay {{ spend(coins) }}
            move enter {{ {call}; through = true }}; goal through"
        )
    };
    let by_handle = plain(|world: &mut World, coins: Budget| world.require(world.left(coins)? == 0));
    assert_eq!(run(&by_handle, &spec("act(coins)"), "").unwrap(), "4");
    let by_value = plain(|world: &mut World, coins: i64| world.require(coins == 0));
    for call in ["act(coins)", "act(3 - spent(coins))", "let copy = coins; act(copy)"] {
        assert_eq!(run(&by_value, &spec(call), "").unwrap(), "4");
    }
}

#[test]
fn calls_are_checked_when_the_spec_is_loaded() {
    let rules = plain(|_: &mut World, _: (Piece, Budget, Var<i64>, i64)| Ok(()));
    let mistakes = [
        ("act(me, fuel)", "2:1 maze::arguments: `act` takes 4 arguments, not 2"),
        ("act((1, 1), fuel, n, 1)", "2:5 maze::type: `act` needs a piece, not a cell"),
        ("act(me, n, n, 1)", "2:9 maze::type: `act` needs a budget, not an int"),
        ("act(me, fuel, 1, 1)", "2:15 maze::type: `act` needs a `var` that holds an int, not an int"),
        ("act(me, fuel, n, up)", "2:18 maze::type: `act` needs an int, not a direction"),
        ("require act(me, fuel, n, 1)", "2:9 maze::misplaced: `act` changes the state, and gives no value"),
    ];
    for (call, error) in mistakes {
        assert_eq!(run(&rules, &corridor(call), "").unwrap_err(), error);
    }
    let through_a_rule = format!("rule relay(a, b, c) {{ act(a, b, c, 1) }}\n{}", corridor("relay(me, fuel, n)"));
    assert_eq!(run(&rules, &through_a_rule, "").unwrap(), "1");
    let boardless = run(&with_effects(|_: &mut World, (): ()| Ok(())), "move go { act() }", "");
    assert_eq!(boardless.unwrap_err(), "1:11 maze::no_board: `act` needs a board, and this spec has none");
}

#[test]
fn errors_and_panics_point_at_the_call() {
    let rules = plain(|world: &mut World, (which, me, fuel, n): (i64, Piece, Budget, Var<i64>)| match which {
        0 => Err(Stop::error("out of chalk")),
        1 => panic!("{which} is odd"),
        2 => world.set_tile(world.cell(me)?, 'x'),
        3 => world.set_cost(2),
        4 => world.remove(me),
        5 => world.set(n, 2),
        6 => world.spend(fuel, -1),
        _ => world.tile::<i64>(world.cell(me)?).map(drop),
    });
    let errors = [
        "rule: in `act`: out of chalk",
        "rule_panic: in `act`: the rule panicked: 1 is odd",
        "rule: in `act`: the rule does not declare `Effect::WritesBoard`",
        "rule: in `act`: the rule does not declare `Effect::SetsCost`",
        "rule: in `act`: the rule does not declare `Effect::RemovesPieces`",
        "domain: in `act`: `n` cannot take this value: 2 is not in its domain, 0..1",
        "negative: in `act`: cannot spend a negative amount",
        "type: in `act`: this rule needs an int, not \".\"",
    ];
    for (which, error) in errors.iter().enumerate() {
        let found = run(&rules, &corridor(&format!("act({which}, me, fuel, n)")), "");
        assert_eq!(found.unwrap_err(), format!("2:1 maze::{error}"));
    }
}

#[test]
fn a_rule_that_never_ends_meets_the_time_limit() {
    let rules = plain(|world: &mut World, me: Piece| {
        loop {
            world.step(me, Direction::new(0, 0))?;
        }
    });
    let spec = Loader::new().rules(rules).text("spec.maze", &corridor("act(me)")).unwrap();
    assert!(spec.run("", &Options::new().timeout(Duration::from_millis(50))).unwrap_err().is_limit());
}

#[test]
fn a_handle_is_refused_in_a_call_that_was_not_given_it() {
    let first = OnceLock::new();
    let rules =
        plain(move |world: &mut World, piece: Piece| world.place(*first.get_or_init(|| piece), Cell::new(1, 1)));
    let spec = "board 1 by 2; piece a at (1, 1); piece b at (1, 2)\nmove go { act(a); act(b) }; print states()";
    assert_eq!(
        run(&rules, spec, "").unwrap_err(),
        "2:19 maze::rule: in `act`: the rule used a handle from another call"
    );
}

#[test]
fn names_hide_the_built_in_ones_only_from_the_spec() {
    let refuse = || Closure::<_, _, false>(|_: &mut World, (): ()| Err(Stop::unavailable()), PhantomData);
    let rules = Rules::new().with("step", refuse()).with("막기", refuse());
    assert_eq!(run(&rules, &corridor("step()"), "").unwrap(), "1");
    assert_eq!(run(&rules, &corridor("slide(me, right)"), "").unwrap(), "2");
    assert_eq!(run(&rules, &format!("rule 막기() {{ }}\n{}", corridor("막기(); n = 1")), "").unwrap(), "2");
    for name in ["if", "two words", "", "(a)", "1st"] {
        let error = run(&Rules::new().with(name, refuse()), "print 1", "").unwrap_err();
        assert!(error.ends_with(&format!("a rule cannot be registered as `{name}`")), "{error}");
    }
}

#[test]
fn a_rule_changes_nested_lists_also_in_a_start_block_and_is_refused_a_tuple() {
    let pour = plain(|world, tubes: Var<Vec<Vec<char>>>| {
        let mut all = world.get(tubes)?;
        let top = all[0].pop();
        world.require(top.is_some())?;
        all[1].extend(top);
        world.set(tubes, all)
    });
    let spec = "var tubes: list of list 0..3 of \"ab\" = [[\"a\", \"b\", \"b\"], []]
        start { act(tubes) }
        move pour { act(tubes) }
        print states(), states(from: { act(tubes) })";
    assert_eq!(run(&pour, spec, "").unwrap(), "3 2");
    let error = run(&plain(|_, _: Cell| Ok(())), &corridor("act((1, true))"), "").unwrap_err();
    assert!(error.starts_with("2:5 ") && error.contains("a cell"), "{error}");
}
