//! The reasons that go beyond one walker: locks, the best state, and pieces that reach no target.

use std::collections::BTreeSet;

use pathfinding::prelude::bfs_reach;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::Folder;
use crate::unsolved::{reasons, why};
use crate::walks::{objects, walk_on};

fn doors(board: &str) -> String {
    let rules = "if me on \"AB\" { require lower(board[me]) in keys }; if me on \"ab\" { keys += board[me] }; label";
    "var keys: set of \"ab\" = {}\n".to_owned() + &walk_on(board).replace("label", rules)
}

fn warehouse(board: &str, goal: &str) -> String {
    let spec = walk_on(board).replace("step(me, d)", "push(me, d, boxes)").replace("goal me on \"G\"", goal);
    spec.replace("move walk", "pieces boxes at \"$\"\nmove walk")
}

fn shown(spec: &str) -> String {
    Folder::with_spec(spec).maze(&["solve", "spec.maze"]).answer()
}

#[test]
fn names_the_door_that_matters_first() {
    let said = why(&doors("B.S.A.G"));
    let expected = "`me` is kept from the \"A\" at (1, 5), past which the goal can be reached: \
                    keys does not have \"a\"; see `require lower(board[me]) in keys` (spec.maze:9)\n\
                    `me` is kept from the \"B\" at (1, 1): keys does not have \"b\"";
    assert!(said.starts_with(expected), "{said}");
    assert!(shown(&doors("B.S.A.G")).contains("⊘ stopped here"));
}

#[test]
fn a_door_is_named_in_its_authors_words_and_only_if_it_stays_shut() {
    let said = why(&doors("aSA.B.A.G").replace("in keys", "in keys else \"door {board[me]} is locked\""));
    let expected =
        "`me` is kept from the \"B\" at (1, 5), past which the goal can be reached: door B is locked (spec.maze:9)";
    assert!(said.starts_with(expected) && !said.contains("door A"), "{said}");
}

#[test]
fn the_first_of_two_doors_is_not_said_to_open_the_way() {
    for board in ["SABG", "SA#G"] {
        assert!(why(&doors(board)).starts_with("`me` is kept from the \"A\" at (1, 2): keys does not"), "{board}");
    }
}

#[test]
fn a_bump_is_no_reason() {
    for test in [
        "open(me + d)",
        "me + d not on \"#\"",
        "open(me + d) else \"ouch\"",
        "me + d on \".SG\"",
        "lit and open(me + d)",
    ] {
        let spec = walk_on("S.#G").replace("step(me, d)", &format!("require {test}; me += d"));
        let said = why(&format!("var lit = true\n{spec}move flip {{ lit = not lit }}"));
        assert!(said.starts_with("the nearest miss") && !said.contains("refused"), "{test}: {said}");
    }
}

#[test]
fn a_forbidden_tile_and_a_door_that_is_opened_from_beside_are_gates() {
    let lava = why(&walk_on("S.L.G").replace("label", "require me not on \"L\" else \"too hot\"; label"));
    assert!(
        lava.starts_with("`me` is kept from the \"L\" at (1, 3), past which the goal can be reached: too hot"),
        "{lava}"
    );
    let unlock =
        "var key = false\nmove unlock(d in orthogonal) { require me + d on \"#\"; require key; board[me + d] = \".\" }";
    let said = why(&(walk_on("S.#G") + unlock));
    assert!(said.starts_with("`unlock(right)` may not change the \"#\" at (1, 3), past which"), "{said}");
}

#[test]
fn a_lock_needs_no_board() {
    let spec = "var room: 0..3 = 0\nmove on_ { require room < 3; require room != 2 else \"the gate is shut\"; room += 1 }\n\
                goal room in [3]";
    assert_eq!(
        why(spec),
        "after 2 moves, `on_` would lead to a solution, but is refused: the gate is shut (spec.maze:2)"
    );
}

#[test]
fn a_require_without_which_a_move_fails_or_never_ends_is_no_gate() {
    let spec = "var n: 0..2 = 0\nmove add { require n < 2; n += 1 }\n\
                move spin { require n > 2; while n < 3 { cost = 1 } }\ngoal n in [5]";
    assert_eq!(why(spec), "the move `spin` is never available: it is stopped by `require n > 2` (spec.maze:3)");
}

#[test]
fn a_cornered_box_is_found_however_the_goal_is_written() {
    for goal in [
        "goal all(box on \"x\" for box in boxes)",
        "goal set(boxes) == cells(\"x\")",
        "goal all(target in boxes for target in cells(\"x\"))",
        "goal len(cells(\"x\") - cells(boxes)) == 0",
        "fn home(box, tiles) = box on tiles\nfn done(group) = all(home(box, \"x\") for box in group)\ngoal done(boxes)",
        "fn done() { let targets = cells(\"x\"); return all(box in targets for box in boxes) }\ngoal done()",
        "fn done() { for box in boxes { if box not on \"x\" { return false } }; return true }\ngoal done()",
    ] {
        let said = why(&warehouse("$...x\n.S$.x\n.....", goal));
        assert!(
            said.starts_with("the box at (1, 1) can never reach a goal cell: it cannot be moved\n"),
            "{goal}: {said}"
        );
        assert!(said.contains("the best state has 1 of 2 "), "{goal}: {said}");
    }
}

#[test]
fn a_box_is_no_reason_if_the_goal_can_do_without_it() {
    let board = "$...#x\n.S$.##";
    for goal in ["goal any(box on \"x\" for box in boxes)", "goal all(box on \"x\" for box in boxes) or me on \"x\""] {
        assert!(!why(&warehouse(board, goal)).contains("can never reach"), "{goal}");
    }
}

#[test]
fn targets_that_are_out_of_reach_or_too_few() {
    let goal = "goal all(box on \"x\" for box in boxes)";
    let said = why(&warehouse(".....#x\n.S$$.##\n...x..#", goal));
    assert!(
        said.starts_with("no box can reach the goal cell (1, 7)\nthe best state has 1 of 2 boxes placed"),
        "{said}"
    );
    assert!(why(&warehouse(".....\n.S$$.\n...x.", goal)).starts_with("there are 2 boxes for 1 goal cell\n"));
}

#[test]
fn a_box_that_another_start_frees_is_not_stranded() {
    let spec = warehouse("$..x\n.S..", "goal all(box on \"x\" for box in boxes) and me.row == 9");
    assert!(why(&spec).contains("the box at (1, 1) can never"));
    let shifted = spec + "var shift = any of [false, true]\nstart { if shift { for box in boxes { box += right } } }";
    assert!(!why(&shifted).contains("can never"));
}

#[test]
fn draws_the_best_state_with_no_board() {
    let spec = "var cups: list of 0..3 = [0, 0, 0]\nbudget water = 9\n\
                move fill(cup in 0..1) { spend(water); cups[cup] = 3 }\nfn full() = all(cup == 3 for cup in cups)\ngoal full()";
    let expected = "\
No solution.

  - the best state has 2 of 3 cups right

  The best state, with 2 of 3 cups right:
  water = 7 of 9  cups = [3, 3, 0]
";
    assert_eq!(shown(spec).split_whitespace().collect::<Vec<_>>(), expected.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn scores_each_form_of_goal() {
    let puzzle = "var bag: set of 1..4 = {}\nvar rest: set of 1..4 = set(1..4)\n\
                  move take(n in 1..3) { bag += n; rest -= n }\n";
    for (goal, expected) in [
        ("len(rest) == 0", "4 is in `rest` (spec.maze:4) in every state\nthe best state has 1 left in `rest`"),
        ("bag == {1, 2, 4}", "4 is never in `bag` (spec.maze:4)\nthe best state has 2 of 3 elements of bag right"),
        ("7 <= len(bag) + 3", "the best state has `len(bag) + 3` at 6, where the goal asks for at least 7"),
        ("not any(n in rest for n in 2..4)", "the best state has 2 of 3 elements right"),
        (
            "1 in bag and 1 in rest and 2 in bag",
            "the best state meets 2 of the 3 parts of the goal: it fails `1 in bag` (spec.maze:4)",
        ),
        (
            "len(bag) > 0 and min(bag) == 4",
            "the best state meets 1 of the 2 parts of the goal: it has `min(bag)` at 3, where the goal asks for 4",
        ),
    ] {
        let said = why(&format!("{puzzle}goal {goal}"));
        assert!(said.ends_with(expected), "{goal}: {said}");
    }
}

#[test]
fn looks_inside_the_functions_of_a_goal() {
    let goal = "fn far(c) = c.col > 3\nfn won() { let row = me.row; return row == 1 and far(me) }\ngoal won()";
    let said = why(&walk_on("S.#G").replace("goal me on \"G\"", goal));
    assert!(said.starts_with("this part of the goal is never true: `c.col > 3` (spec.maze:10)\n"), "{said}");
    let said = why(&walk_on("S.#G").replace("goal me on \"G\"", "fn at(tiles) = me on tiles\ngoal at(\"G\")"));
    assert!(said.starts_with("the nearest miss"), "{said}");
}

#[test]
fn counts_leave_out_walls_and_pieces_that_never_move() {
    let said = why(&(walk_on("S.R.G\n##..#").replace("##..#", "###.#") + "pieces rocks at \"R\""));
    assert!(said.ends_with("`me` can rest on 2 cells of 5"), "{said}");
    let said = why(&walk_on("S#G").replace("step(me, d)", "if can_step(me, d) { me += d }"));
    assert!(said.ends_with("`me` can never leave the start"), "{said}");
    let lamps = "board \"\"\"\n*#*#*\n\"\"\" of \"*#.\"\nwall \"#\"\nmove douse(col in [1, 3]) { board[(1, col)] = \".\" }\n\
                 goal all(c not on \"*\" for c in cells())";
    assert!(why(lamps).ends_with("the best state has 2 of 3 cells right"));
}

#[test]
fn nothing_is_claimed_of_a_goal_that_is_too_long_to_score() {
    let spec = "var n: 0..1 = 0\nmove flip { n = 1 - n }\ngoal all(k < n for k in 1..999_999_999_999) and n == 1";
    assert!(why(spec).ends_with("is false in the 2 states that can be reached"));
}

const DEPOT: &str = r##"input { cases until end; board 4 by 5 of ".#$xDk" once "S" }
wall "#"
piece me at "S"
pieces boxes at "$"
budget energy = 5
var has_key = false
move walk(d in orthogonal) {
    if me + d in boxes { spend(energy) }
    push(me, d, boxes)
    if me on "D" { require has_key else "the door is locked" }
    if me on "k" { has_key = true }
}
fn home(box, tiles) = box on tiles
goal all(home(box, "x") for box in boxes)
"##;

type Cell = (i64, i64);

/// Each box keeps its place in `boxes`, so that it can be followed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shift {
    me: Cell,
    boxes: Vec<Cell>,
    energy: u8,
    has_key: bool,
    /// How many more times the door lets one through without the key.
    passes: u8,
}

struct Depot(Vec<char>);

impl Depot {
    fn tile(&self, (row, col): Cell) -> char {
        if (1..=4).contains(&row) && (1..=5).contains(&col) { self.0[(row * 5 + col - 6) as usize] } else { '#' }
    }

    fn cells(&self, tile: char) -> Vec<Cell> {
        (0..20).map(|index| (index / 5 + 1, index % 5 + 1)).filter(|cell| self.tile(*cell) == tile).collect()
    }

    fn step(&self, from: &Shift, way: Cell) -> Option<Shift> {
        let ahead = |cell: Cell| Some((cell.0 + way.0, cell.1 + way.1)).filter(|next| self.tile(*next) != '#');
        let mut to = Shift { me: ahead(from.me)?, ..from.clone() };
        if let Some(pushed) = from.boxes.iter().position(|cell| *cell == to.me) {
            to.boxes[pushed] = ahead(to.me).filter(|next| !from.boxes.contains(next))?;
            to.energy = to.energy.checked_sub(1)?;
        }
        to.passes = to.passes.checked_sub(u8::from(self.tile(to.me) == 'D' && !to.has_key))?;
        to.has_key |= self.tile(to.me) == 'k';
        Some(to)
    }

    fn states(&self, passes: u8) -> Vec<Shift> {
        let start = Shift { me: self.cells('S')[0], boxes: self.cells('$'), energy: 5, has_key: false, passes };
        bfs_reach(start, |from| {
            [(1, 0), (0, -1), (0, 1), (-1, 0)].map(|way| self.step(from, way)).into_iter().flatten()
        })
        .collect()
    }

    fn most_placed(&self, states: &[Shift]) -> usize {
        states.iter().map(|state| state.boxes.iter().filter(|cell| self.tile(**cell) == 'x').count()).max().unwrap()
    }
}

fn cells_in(text: &str) -> Vec<Cell> {
    let cell = |part: &str| {
        let (row, col) = part.split_once(')')?.0.split_once(", ")?;
        Some((row.parse().ok()?, col.parse().ok()?))
    };
    text.split('(').filter_map(cell).collect()
}

#[test]
fn every_reason_is_true_of_random_depots_whatever_the_settings() {
    let mut random = ChaCha8Rng::seed_from_u64(15);
    let mut depot = || {
        let mut tiles = Vec::from_iter("SxxDDDk####.......".chars());
        tiles.shuffle(&mut random);
        // In the middle rows, where they have a chance.
        tiles.insert(random.random_range(5..12), '$');
        tiles.insert(random.random_range(12..14), '$');
        Depot(tiles)
    };
    let depots = Vec::from_iter((0..50).map(|_| depot()));
    let input: String = depots.iter().map(|depot| String::from_iter(&depot.0) + "\n").collect();
    let folder = Folder::with_spec(DEPOT);
    let answers = objects(&folder, &["solve"], &input);
    assert_eq!(answers, objects(&folder, &["solve", "--engine", "reference", "--threads", "1"], &input));

    let mut kinds = BTreeSet::new();
    for (depot, answer) in depots.iter().zip(&answers).filter(|(_, answer)| answer["solved"] == false) {
        let (states, reasons) = (depot.states(0), reasons(answer));
        let context = format!("{} {reasons:?}", String::from_iter(&depot.0));
        let is_a_door_away = depot.most_placed(&depot.states(1)) == 2;
        let score = format!(" has {} of 2 boxes placed", depot.most_placed(&states));
        assert!(reasons.iter().any(|reason| reason.ends_with(&score)), "{context}");
        assert!(!is_a_door_away || context.contains("the door is locked"), "{context}");
        for (number, cell) in depot.cells('$').into_iter().enumerate() {
            let is_named =
                reasons.iter().any(|reason| reason.contains("can never reach") && cells_in(reason).contains(&cell));
            assert!(!is_named || states.iter().all(|state| depot.tile(state.boxes[number]) != 'x'), "{context}");
            assert!(is_named || states.iter().any(|state| state.boxes[number] != cell), "{context}");
            kinds.extend(is_named.then_some("stranded"));
        }
        let has_box = |cell: &Cell| states.iter().any(|state| state.boxes.contains(cell));
        let missed = Vec::from_iter(depot.cells('x').into_iter().filter(|cell| !has_box(cell)));
        let named =
            reasons.iter().filter(|reason| reason.starts_with("no box can reach")).flat_map(|reason| cells_in(reason));
        assert_eq!(Vec::from_iter(named), missed, "{context}");
        kinds.extend(missed.first().map(|_| "missed"));
        for reason in &reasons {
            if reason.starts_with("`me` is kept from") {
                let door = cells_in(reason)[0];
                assert!(depot.tile(door) == 'D' && states.iter().all(|state| state.me != door), "{context}");
                kinds.insert("door");
            } else if reason.starts_with("`boxes` is kept from") {
                assert!(!has_box(&cells_in(reason)[0]), "{context}");
            }
            if reason.contains("past which the goal can be reached") || reason.contains("would lead to a solution") {
                assert!(is_a_door_away, "{context}");
                kinds.insert("decisive");
            }
        }
    }
    assert_eq!(Vec::from_iter(kinds), ["decisive", "door", "missed", "stranded"]);
}

#[test]
fn a_door_that_takes_a_key_is_named_though_there_is_none_to_take() {
    let purses = [
        ("var keys: 0..2 = 0", "keys", "keys -= 1"),
        ("var keys: list of 0..2 = [0, 0]", "keys[1]", "keys[1] -= 1"),
        ("budget keys = 0", "keys", "spend(keys)"),
    ];
    for (purse, held, pay) in purses {
        let rule = format!("if me + d on \"D\" {{ require {held} > 0 else \"no key\"; {pay} }}; step(me, d)");
        let spec = format!(
            "board = [\"S.D.G\"]\npiece me at \"S\"\n{purse}\nmove go(d in orthogonal) {{ {rule} }}\ngoal me on \"G\""
        );
        assert!(
            why(&spec).contains("the \"D\" at (1, 3), past which the goal can be reached: no key"),
            "{}",
            why(&spec)
        );
    }
}

#[test]
fn pieces_that_can_share_a_cell_are_not_too_many_for_it() {
    let spec = "board = [\"a.xaS#G\"]\nwall \"#\"\npieces sheep at \"a\"\npiece me at \"S\"\n\
                move herd(b in sheep, d in orthogonal) { require open(b + d); b += d }\n\
                goal all(b on \"x\" for b in sheep) and me on \"G\"";
    assert!(!why(spec).contains("for 1 goal cell") && why(spec).contains("`me`"), "{}", why(spec));
}
