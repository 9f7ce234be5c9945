use proptest::prelude::*;

use super::Action::{self, Arrow, Cancel, Confirm, Hint, Make, NextMove, NextPiece, ToggleCursor, ToggleWarning, Undo};
use super::gesture::Step;
use super::{Arrows, Game, advise, hint_meter};
use crate::diagnostic::Source;
use crate::engine::{Case, Input, Settings, Spec};
use crate::language::board::Point;
use crate::language::board::Side::{Down, Left, Right, Up};
use crate::language::check::LoadOptions;
use crate::meter::Limits;

pub(crate) fn case(spec: &str) -> Case {
    let spec = Spec::new(Source::new("level.maze", spec), None, &LoadOptions::default()).unwrap();
    spec.cases(&Input::none(), &Settings::default()).unwrap().remove(0)
}

struct Player<'a>(Game<'a>);

impl<'a> Player<'a> {
    fn new(case: &'a Case) -> Self {
        Self(Game::new(case, 1).unwrap())
    }

    fn does(&mut self, actions: &[Action]) -> &mut Self {
        for action in actions {
            self.0.act(*action).unwrap();
            while self.0.needs_advice() {
                let advice = advise(self.0.scene.model, &self.0.position(), &hint_meter(&Limits::default()));
                self.0.learn(advice).unwrap();
            }
        }
        self
    }

    fn clicks(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        for (row, col) in cells {
            self.does(&[Action::Pick(self.0.scene.frame().unwrap().index(Point::new(*row, *col)).unwrap())]);
        }
        self
    }

    fn moves(&self) -> String {
        self.0.played().moves.join(" ")
    }

    fn notice(&self) -> String {
        self.0.notice().0
    }

    fn named(&self, cells: impl IntoIterator<Item = usize>) -> String {
        cells.into_iter().map(|cell| self.0.scene.cell_name(cell)).collect()
    }

    fn targets(&self) -> String {
        self.named(self.0.targets().iter().map(|target| target.cell))
    }
}

fn clicked(spec: &str, cells: &[(i64, i64)]) -> String {
    Player::new(&case(spec)).clicks(cells).moves()
}

fn pressed(spec: &str, actions: &[Action]) -> String {
    Player::new(&case(spec)).does(actions).moves()
}

fn refusal(spec: &str, cells: &[(i64, i64)]) -> String {
    Player::new(&case(spec)).clicks(cells).notice()
}

const LIGHTS: &str = r#"board = ["..*", "...", "*.."]
rule toggle(c) { for n in [c] + [c + d for d in orthogonal] { if inside(n) { board[n] = if n on "*" then "." else "*" } } }
goal all(c on "." for c in cells())
"#;
const PEGS: &str = r#"board = ["oo.o", "o..o", ".oo."]
pieces pegs at "o"
move jump(peg in pegs, d in orthogonal) {
    require peg + d in pegs else "there is no peg to jump"
    remove(pegs[peg + d])
    step(peg, d * 2)
}
goal len(pegs) == 1"#;
const TILE_PEGS: &str = r#"board = ["oo.", "o..", "..."]
move jump(c in cells(), d in orthogonal) {
    require c on "o" else "there is no peg"
    require c + d on "o" and c + d * 2 on "." else "a peg jumps a peg"
    board[c] = "."; board[c + d] = "."; board[c + d * 2] = "o"
}
goal false"#;
const MIRRORS: &str = r##"board = ["..", ".#"] of ".#ab"
move place(c in cells(), mirror in "ab") { require c on "." else "that cell is taken"; board[c] = mirror }
goal false"##;
const BOMBER: &str = r##"board = ["@.#", "..."]
wall "#"
piece me at "@"
move walk(d in orthogonal) { step(me, d) }
move bomb(c in cells()) { require c on "#" else "only walls are bombed"; board[c] = "." }
goal me == (1, 3)"##;
const CARS: &str = r#"board = ["AA...", "B....", "B...."]
pieces cars at "AB" shaped named
move drive(car in cars, d in orthogonal, far in 1..3) {
    for _ in 1..far { step(car, d) }
    label = "{name(car)}{letter(d)}{far}"
}
goal cars["A"] == (3, 4)"#;
const SWAPS: &str = r#"board = ["abc"]
move swap(a in cells(), b in cells()) {
    require manhattan(a, b) == 1 else "they are not neighbours"
    let held = board[a]; board[a] = board[b]; board[b] = held
}
goal false"#;

fn walker(moves: &str) -> String {
    format!("board 5 by 5\npiece me at (3, 3)\n{moves}\ngoal me == top_left")
}

#[test]
fn a_cursor_or_a_click_picks_the_cell_that_a_move_takes() {
    let spec = format!("{LIGHTS}move press(c in cells()) {{ toggle(c) }}");
    assert_eq!(
        pressed(&spec, &[Arrow(Up), Arrow(Down), Arrow(Right), Confirm, Arrow(Right), Confirm]),
        "press(2 2) press(2 3)"
    );
    assert_eq!(clicked(&spec, &[(3, 1)]), "press(3 1)");
    assert_eq!(pressed(&spec, &[NextMove, NextMove, Confirm, Arrow(Down), Confirm]), "press(1 3) press(2 3)");
    assert_eq!(pressed(&spec, &[Action::Pick(9), Action::Pick(usize::MAX)]), "");
}

#[test]
fn ints_are_a_cell_if_the_move_changes_the_board_there() {
    let with = |parameters: &str, cell: &str| format!("{LIGHTS}move press({parameters}) {{ toggle({cell}) }}");
    assert_eq!(clicked(&with("r in 1..3, c in 1..3", "(r, c)"), &[(1, 3)]), "press(1, 3)");
    assert_eq!(clicked(&with("x in 0..2, y in 0..2", "(y + 1, x + 1)"), &[(1, 3)]), "press(2, 0)");
    assert_eq!(clicked(&with("p in [(c, true) for c in cells()]", "p[0]"), &[(2, 1)]), "press(2 1 true)");
}

#[test]
fn an_int_is_a_column_if_the_move_changes_only_that() {
    let queens = include_str!("../../../examples/queens.maze");
    assert_eq!(clicked(queens, &[(1, 2), (6, 4)]), "2 4");
    assert!(refusal(queens, &[(1, 2), (2, 3)]).starts_with("Not at (2, 3): "));
    let case = case(queens);
    assert_eq!(Player::new(&case).clicks(&[(1, 2)]).targets(), "(2, 4)(2, 5)(2, 6)");
}

#[test]
fn a_piece_is_picked_and_then_where_it_goes() {
    let case = case(PEGS);
    let mut player = Player::new(&case);
    player.clicks(&[(1, 1)]);
    assert_eq!((player.named(player.0.picked()), player.targets()), ("(1, 1)".into(), "(1, 3)(3, 1)".into()));
    assert_eq!(player.clicks(&[(3, 1)]).moves(), "jump(1 1, down)");
    assert_eq!(clicked(PEGS, &[(1, 1), (3, 2), (3, 4)]), "jump(3 2, right)");
    assert_eq!(clicked(PEGS, &[(1, 1), (1, 1)]), "");
    assert_eq!(clicked(PEGS, &[(3, 2), (3, 3)]), "");
    assert_eq!(refusal(PEGS, &[(3, 2), (2, 2)]), "Not at (2, 2): there is no peg to jump.");
    assert!(refusal(PEGS, &[(2, 1)]).starts_with("The piece at (2, 1) cannot move"));
    assert_eq!(refusal(PEGS, &[(3, 4)]), "Several pieces can go there: pick one first.");
}

#[test]
fn a_cell_is_picked_and_then_a_direction() {
    assert_eq!(pressed(TILE_PEGS, &[Confirm, Arrow(Down)]), "jump(1 1, down)");
    assert_eq!(pressed(TILE_PEGS, &[Confirm, Cancel, Arrow(Down)]), "");
    assert_eq!(clicked(TILE_PEGS, &[(1, 1), (1, 3)]), "jump(1 1, right)");
    assert_eq!(clicked(TILE_PEGS, &[(1, 1), (1, 2)]), "jump(1 1, right)");
    assert_eq!(refusal(TILE_PEGS, &[(3, 3)]), "Not at (3, 3): there is no peg.");
    assert_eq!(
        Player::new(&case(TILE_PEGS)).does(&[Confirm, Arrow(Up)]).notice(),
        "You cannot go up: a peg jumps a peg."
    );
}

#[test]
fn two_cells_are_picked_in_turn() {
    assert_eq!(clicked(SWAPS, &[(1, 2), (1, 3)]), "swap(1 2, 1 3)");
    assert_eq!(pressed(SWAPS, &[Confirm, Arrow(Right), Confirm]), "swap(1 1, 1 2)");
    assert_eq!(refusal(SWAPS, &[(1, 1), (1, 3)]), "Not at (1, 3): they are not neighbours.");
}

#[test]
fn several_moves_on_a_cell_narrow_the_list() {
    let case = case(MIRRORS);
    let mut player = Player::new(&case);
    assert_eq!(player.clicks(&[(1, 2)]).0.listed().len(), 2);
    assert_eq!(player.0.arrows(), Arrows::BrowseList);
    assert_eq!(player.does(&[Arrow(Down), Confirm]).moves(), "place(1 2, b)");
    assert_eq!(player.clicks(&[(1, 1)]).does(&[Undo]).moves(), "place(1 2, b)");
    assert_eq!(player.clicks(&[(2, 1), (2, 1)]).moves(), "place(1 2, b) place(2 1, a)");
    assert_eq!(player.clicks(&[(2, 2)]).notice(), "Not at (2, 2): that cell is taken.");
}

#[test]
fn a_click_sends_a_piece_where_one_move_takes_it() {
    assert_eq!(
        clicked(&walker("move go(d in knight) { step(me, d); label = \"{me}\" }"), &[(1, 2), (1, 3), (2, 4)]),
        "1 2 2 4"
    );
    assert_eq!(clicked(&walker("move go(d in orthogonal) { slide(me, d) }"), &[(3, 5), (2, 5)]), "go(right) go(up)");
    assert_eq!(clicked(CARS, &[(1, 4), (3, 1), (2, 3)]), "Ar2 Br2");
    assert_eq!(refusal(&walker("move go(d in orthogonal) { step(me, d) }"), &[(1, 1)]), "No move goes to (1, 1).");
}

#[test]
fn directions_and_cells_mix_on_the_keyboard() {
    let keys = [Arrow(Right), ToggleCursor, Arrow(Right), Confirm, ToggleCursor, Arrow(Right)];
    assert_eq!(pressed(BOMBER, &keys), "walk(right) bomb(1 3) walk(right)");
    assert_eq!(clicked(BOMBER, &[(1, 3), (1, 2)]), "bomb(1 3) walk(right)");
}

#[test]
fn kings_knights_and_named_steps_have_keys() {
    let king = walker("move go(d in king) { step(me, d); label = \"{me}\" }");
    assert_eq!(pressed(&king, &[Action::Veer(Up, Left), Arrow(Right)]), "2 2 2 3");
    assert_eq!(pressed(&king.replace("king", "knight"), &[NextPiece, Confirm, Make(0)]), "4 1 2 2");
    let compass = walker("move north { step(me, up) }\nmove west { step(me, left) }");
    assert_eq!(pressed(&compass, &[Arrow(Left), Arrow(Up), Arrow(Down)]), "west north");
}

#[test]
fn without_the_warning_only_a_hint_tells_of_a_loss() {
    let case = case(&walker("move go(d in [up, left, down]) { require me.row < 4 or d != up; step(me, d) }"));
    let mut player = Player::new(&case);
    assert!(player.does(&[Arrow(Down)]).notice().contains("no longer be won"));
    assert_eq!(player.does(&[ToggleWarning, Arrow(Left)]).notice(), "");
    assert!(player.does(&[Hint]).notice().contains("no longer be won"));
    assert!(player.does(&[Undo, Undo, Hint]).notice().starts_with("Hint: "));
}

#[test]
fn stacks_are_picked_by_the_columns_that_they_are_drawn_in() {
    let tubes = r#"board 2 by 3
        var tubes: list of list 0..2 of "ab" = [["a", "b"], ["b"], []]
        move pour(from in 0..2, to in 0..2) {
            require from != to and len(tubes[from]) > 0
            require len(tubes[to]) < 2 else "that tube is full"
            tubes[to] += [tubes[from][len(tubes[from]) - 1]]
            tubes[from] = tubes[from][0..len(tubes[from]) - 2]
        }
        goal false
        draw { for t in 0..2 { for i in 0..len(tubes[t]) - 1 { mark((2 - i, t + 1), tubes[t][i]) } } }"#;
    assert_eq!(clicked(tubes, &[(2, 1), (1, 3), (1, 3), (1, 2)]), "pour(0, 2) pour(2, 1)");
    assert_eq!(refusal(tubes, &[(2, 2), (1, 1)]), "Not at (1, 1): that tube is full.");
}

#[test]
fn a_row_is_dragged_the_way_that_it_should_go() {
    let spec = r#"board = ["abc", "def"]
        move roll(r in 1..2, d in [left, right]) {
            let old = [board[(r, c)] for c in 1..3]
            for c in 1..3 { board[(r, c)] = old[(c + 2 - d.col) % 3] }
        }
        goal false"#;
    assert_eq!(clicked(spec, &[(2, 2), (2, 1)]), "roll(2, left)");
    assert_eq!(pressed(spec, &[Confirm, Arrow(Right)]), "roll(1, right)");
}

#[test]
fn a_snake_goes_to_the_cell_beside_its_head() {
    let spec = r#"board 3 by 3
        var body: list of cells() = [(2, 2), (2, 1), (3, 1)]
        move go(d in orthogonal) {
            require open(body[0] + d) and body[0] + d not in body else "it would bite itself"
            body = [body[0] + d] + body[0..1]
        }
        goal false"#;
    assert_eq!(clicked(spec, &[(1, 2), (1, 3)]), "go(up) go(right)");
    assert_eq!(refusal(spec, &[(2, 1)]), "Not at (2, 1): it would bite itself.");
}

#[test]
fn no_move_follows_a_win() {
    let spec = walker("move go(d in orthogonal) { slide(me, d) }");
    assert_eq!(pressed(&spec, &[Arrow(Up), Arrow(Left), Arrow(Down), Confirm, Action::Pick(4)]), "go(up) go(left)");
    assert_eq!(pressed(&spec.replace("(3, 3)", "top_left"), &[Arrow(Down)]), "go(down)");
}

const GAMES: [&str; 6] = [PEGS, TILE_PEGS, MIRRORS, BOMBER, CARS, SWAPS];

fn any_action() -> impl Strategy<Value = Action> {
    let others = vec![Confirm, Cancel, NextMove, NextPiece, ToggleCursor, Undo, Action::Veer(Up, Left)];
    prop_oneof![
        (0..16usize).prop_map(Action::Pick),
        prop::sample::select(vec![Down, Left, Right, Up]).prop_map(Arrow),
        prop::sample::select(others),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_move_can_be_made_by_clicks(game in 0..GAMES.len(), made in prop::collection::vec(0..99usize, 1..6)) {
        let case = case(GAMES[game]);
        let mut game = Game::new(&case, 1).unwrap();
        for nth in made {
            let wanted = nth % game.choices.available.len().max(1);
            let Some(choice) = game.choices.available.get(wanted) else { break };
            let (label, turns) = (choice.label.clone(), game.turns.len());
            // A long piece is sent by its leading end.
            let is_backward = choice.shift.is_some_and(|shift| shift < Point::default());
            let end = |step: &Step| *if is_backward { step.cells.first() } else { step.cells.last() }.unwrap();
            for cell in choice.steps.iter().map(end).collect::<Vec<_>>() {
                game.act(Action::Pick(cell)).unwrap();
            }
            if game.turns.len() == turns {
                game.act(Make(game.listed().iter().position(|choice| *choice == wanted).unwrap())).unwrap();
            }
            prop_assert_eq!(&game.now().label, &label);
        }
    }

    #[test]
    fn a_target_does_what_it_says(game in 0..GAMES.len(), actions in prop::collection::vec(any_action(), 0..12), nth in 0..99usize) {
        let case = case(GAMES[game]);
        let mut game = Game::new(&case, 1).unwrap();
        for action in actions {
            game.act(action).unwrap();
        }
        let targets = game.targets();
        if let Some(target) = targets.get(nth % targets.len().max(1)) {
            let promised = target.makes.map(|place| game.choices.available[game.listed()[place]].label.clone());
            game.act(Action::Pick(target.cell)).unwrap();
            prop_assert_eq!(&game.complaint, &None);
            prop_assert!(promised.is_none_or(|label| game.now().label == label));
        }
    }
}

#[test]
fn a_move_that_takes_a_tile_is_picked_on_a_cell_that_shows_it() {
    let spec = "board = [\"rgb\"]\ngoal top_left on \"b\"\n\
                move pour(k in \"rgb\") { for c in flood(top_left, through: board[top_left]) { board[c] = k }; label = k }";
    assert_eq!(clicked(spec, &[(1, 2), (1, 3)]), "g b");
}
