use super::Stop;
use crate::diagnostic::Source;
use crate::engine::{Case, Input, PieceStep, Settings, Spec};
use crate::language::check::LoadOptions;

const ROOM: &str = r##"use "std/pulling"
board """
    @$$.
    #AB.
    """
wall "#"
piece me at "@"
pieces boxes at "$"
pieces cars at "AB" named
budget hammers = 0
budget fuel = 2
var keys: set of "ab" = {"b"}
var sticks: 0..5 = 2
var lit = false
var tubes: list of list 0..2 of "rg" = [[], ["r"]]
fn holds(key) { let wanted = lower(key); return wanted in keys }
"##;

fn case(spec: &str) -> Case {
    let spec = Spec::new(Source::new("level.maze", spec), None, &LoadOptions::default()).unwrap();
    spec.cases(&Input::none(), &Settings::default()).unwrap().remove(0)
}

/// What stops the first move that is not available at the start.
fn refusal(spec: &str) -> Stop {
    let case = case(spec);
    let model = case.model().unwrap();
    let (state, mut blocks) = (model.unpack(&model.start(0).unwrap()), Vec::new());
    model.attempts(&state, |attempt| blocks.extend(attempt.outcome.err())).unwrap();
    Stop::new(model, &state, blocks[0], |_| true)
}

#[test]
fn a_refusal_is_put_in_plain_words() {
    for (body, expected) in [
        ("step(me, down)", "a wall is in the way"),
        ("step(me, up)", "that is off the board"),
        ("me += left", "that is off the board"),
        ("step(me, right)", "a box is in the way"),
        ("push(me, right, boxes)", "the box cannot move: another box is in the way"),
        ("teleport(me, (2, 2))", "car A is in the way"),
        ("pull(me, right, boxes)", "there is nothing to pull"),
        ("follow(me)", "there is no arrow to follow"),
        ("spend(hammers)", "no hammers are left"),
        ("spend(fuel, 3)", "there is not enough fuel: it takes 3, with 2 left"),
        ("spend(fuel, 2); spend(fuel)", "no fuel is left"),
        ("require lit else \"it is dark\"", "it is dark"),
        ("require lit", "it needs lit to be true"),
        ("require sticks > 0 and holds(\"A\")", "keys does not have \"a\""),
        ("require all(key not in keys for key in \"ab\")", "\"b\" is already in keys"),
        ("let n = 3; require n <= sticks", "it needs n (3) to be at most sticks (2)"),
        ("sticks = 5; require not (4 < sticks)", "it needs sticks (5) to be at most 4"),
        ("require lit or sticks == 1", "it needs lit to be true, or sticks (2) to be 1"),
        ("require len(tubes[0]) > 0", "that tube is empty"),
        ("require open(me + down)", "a wall is in the way"),
        ("require me + right on \"#\"", "there is no \"#\" at (1, 2)"),
        ("require me on \"AB\"", "it needs me to be on \"A\" or \"B\""),
        ("require me + down in boxes", "there is no box at (2, 1)"),
        ("me = (2, 2); require me != cars[\"A\"]", "me and car A would be on the same cell"),
        ("require me not on \"@A\" or lit", "me would be on \"@\", so it needs lit to be true"),
        ("require false", "the rules do not allow it"),
    ] {
        assert_eq!(refusal(&format!("{ROOM}move act {{ {body} }}")).in_plain_words(), expected, "{body}");
    }
}

#[test]
fn the_words_of_a_built_in_rule_are_not_the_authors() {
    let stop = refusal("board 1 by 3\nwrap\npiece me at top_left\nmove go { slide(me, right) }");
    assert_eq!((stop.in_plain_words().as_str(), &stop.reason), ("it would never stop", &None));
}

#[test]
fn the_steps_worked_out_from_the_code_hold_every_real_one() {
    let case = case(
        "board \"\"\"\n$..#\n.$$.\n@...\n\"\"\"\nwall \"#\"\npiece me at \"@\"\npieces boxes at \"$\"\n\
         move walk(d in orthogonal) { push(me, d, boxes) }\ngoal all(box.row == 3 for box in boxes)",
    );
    let model = case.model().unwrap();
    let steps = model.piece_steps().unwrap().unwrap();
    let explored = model.explore(None, model.meter()).unwrap();
    for state in explored.nodes().map(|node| explored.state(node)) {
        for next in model.successors(&state).unwrap() {
            for (piece, (from, to)) in model.unpack(&state).pieces.into_iter().zip(next.state.pieces).enumerate() {
                assert!(from == to || steps.contains(&PieceStep { class: piece.min(1), from, to }));
            }
        }
    }
    assert!(steps.iter().all(|step| step.class == 0 || step.from != 0), "nothing moves a box out of a corner");
}
