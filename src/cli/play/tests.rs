use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode::{self, Char, Down, Enter, Left, Right, Tab, Up};
use ratatui::crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::keys::{Leave, press};
use super::mouse::{Hotspots, Mouse};
use super::view;
use crate::meter::Limits;
use crate::tools::play::tests::case;
use crate::tools::play::{Game, advise, hint_meter};

const SOKOBAN: &str = r#"board """
@.$G.
"""
piece keeper at "@"
pieces boxes at "$"
move walk(d in orthogonal) { push(keeper, d, boxes) }
goal all(box on "G" for box in boxes)"#;

fn draw(game: &Game<'_>, width: u16, height: u16) -> Vec<String> {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| drop(view::draw(frame, game, true))).unwrap();
    let rows = terminal.backend().buffer().content.chunks(width.into());
    let rows = rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim().to_owned());
    rows.filter(|row| !row.is_empty()).collect()
}

/// The lines of the screen that are not blank, once the keys are pressed and each search has ended.
fn after_with(spec: &str, keys: &[KeyCode], hints: &Limits) -> Vec<String> {
    let case = case(spec);
    let mut game = Game::new(&case, 1).unwrap();
    for key in [KeyCode::Null].iter().chain(keys) {
        assert_eq!(press(&mut game, (*key).into()).unwrap(), None);
        while game.needs_advice() {
            game.learn(advise(game.scene.model, &game.position(), &hint_meter(hints))).unwrap();
        }
    }
    draw(&game, 80, 24)
}

fn after(spec: &str, keys: &[KeyCode]) -> Vec<String> {
    after_with(spec, keys, &Limits::default())
}

#[track_caller]
fn assert_shows(screen: &[String], text: &str) {
    assert!(screen.iter().any(|line| line.contains(text)), "no {text:?} in {screen:#?}");
}

#[test]
fn arrows_move_and_the_goal_is_announced() {
    let expected = [
        "level.maze   2 moves, cost 2",
        ". . ● ▣ .",
        "● keeper   ■ boxes   ▣ on a goal",
        "★ Solved in 2 moves, at a cost of 2! No route is shorter. ★",
        "r plays again, and q quits.",
        "u undo  r restart  q quit",
    ];
    assert_eq!(after(SOKOBAN, &[Right, Right]), expected);
}

#[test]
fn a_blocked_arrow_says_what_stops_it() {
    assert_shows(&after(SOKOBAN, &[Up]), "You cannot go up: that is off the board.");
}

#[test]
fn a_lost_game_is_announced_until_it_is_undone_or_restarted() {
    let spec = &SOKOBAN.replace("@.$G.", ".....\n.$@G.\n.....");
    assert_shows(&after(spec, &[Left]), "This can no longer be won");
    assert_shows(&after(spec, &[Left, Right]), "This can no longer be won");
    assert_eq!(after(spec, &[Left, Right, Char('u'), Char('u')]), after(spec, &[]));
    assert_eq!(after(spec, &[Left, Right, Char('r'), Char('u')]), after(spec, &[]));
    assert!(!after(spec, &[Char('w'), Left]).concat().contains("no longer be won"));
    assert_shows(&after(&SOKOBAN.replace("@.$G.", "G@.$."), &[]), "cannot be won from its start");
}

#[test]
fn a_search_that_is_cut_short_is_not_a_loss() {
    let screen = after_with(SOKOBAN, &[Char('h')], &Limits { states: Some(1), ..Limits::default() });
    assert_shows(&screen, "No hint: the search reached its limit");
}

const BARS: &str = "board \"\"\"\nA..\nB..\n\"\"\"\npieces bars at \"AB\" shaped\n\
                    move shift(bar in bars, d in orthogonal) { step(bar, d) }\ngoal (1, 1) in bars and (2, 3) in bars";

#[test]
fn tab_picks_the_piece_that_the_arrows_move() {
    let screen = after(BARS, &[Down, Right, Tab, Up, Down]);
    assert!(screen[1].starts_with("◎ A .") && screen[2].starts_with("B<. ◎"), "{screen:#?}");
}

#[test]
fn following_hints_wins_in_the_fewest_moves() {
    assert_shows(&after(BARS, &[Char('h')]), "Hint: shift(2 1, right), with 2 moves to go.");
    assert_shows(&after(BARS, &[Char('h'), Enter, Char('h'), Enter]), "Solved in 2 moves");
}

#[test]
fn moves_without_a_direction_are_picked_from_the_list() {
    let spec = "var x: 0..99 = any of [0, 50]\nmove add(n in 1..3) { x = (x + n) % 100 }\ngoal x == 99";
    assert_shows(&after(spec, &[Down, Enter, Char('3'), Up, Enter]), "x = 8");
    assert_shows(&after(spec, &[Char('s'), Enter]), "x = 51");
}

#[test]
fn a_large_board_follows_the_piece_and_no_screen_is_too_small() {
    let case = case("board 500 by 500\npiece me at (300, 300)\nmove up { step(me, up) }\ngoal me == top_left");
    let mut game = Game::new(&case, 2).unwrap();
    press(&mut game, Up.into()).unwrap();
    assert_shows(&draw(&game, 120, 24), ". ● .");
    assert_shows(&draw(&game, 120, 24), "1 move, cost 1");
    assert!((1..12).all(|size| draw(&game, size, size).len() <= size.into()));
    assert_eq!(press(&mut game, Char('n').into()).unwrap(), Some(Leave::NextCase));
}

const STICKS: &str = "var sticks: 0..9 = 6
var theirs = false
move take(n in 1..3) { require n <= sticks else \"too few are left\"; sticks -= n; theirs = not theirs }
opponent theirs
goal sticks == 0 and theirs";

#[test]
fn the_machine_takes_the_opponents_side_and_punishes_a_mistake() {
    let screen = after(STICKS, &[Char('1')]);
    assert_shows(&screen, "The opponent played take(1). Against best play, this cannot be won");
    assert_shows(&screen, "sticks = 4");
    assert_shows(&after(STICKS, &[Char('1'), Char('1')]), "played take(3). No move is left, so the opponent wins");
    assert_eq!(after(STICKS, &[Char('1'), Char('u')]), after(STICKS, &[]));
}

#[test]
fn following_hints_beats_the_opponent() {
    assert_shows(&after(STICKS, &[Char('h')]), "Hint: take(2), with 3 moves to go.");
    assert_shows(&after(STICKS, &[Char('h'), Enter, Char('h'), Enter]), "Solved in 3 moves");
}

#[test]
fn an_opponent_may_open_guess_or_stall() {
    let opens = STICKS.replace("theirs = false", "theirs = true");
    assert_shows(&after(&opens, &[Char('u')]), "The opponent played take(2).");
    assert_shows(&after(&opens, &[Char('1'), Char('r')]), "sticks = 4");
    let cut_short = Limits { states: Some(1), ..Limits::default() };
    assert_shows(&after_with(STICKS, &[Char('1')], &cut_short), "could not search, and guessed take(1)");
    let stalls = "var n: 0..2 = 0\nmove win { n = 2 }\nmove flip { n = 1 - n }\nopponent true\ngoal n == 2";
    assert_shows(&after(stalls, &[Enter]), "It can go on like this for ever");
}

#[test]
fn a_move_that_is_stopped_shows_its_reason() {
    assert_shows(&after(&STICKS.replace("= 6", "= 2"), &[]), "take(3): too few are left");
    let walls = "board 2 by 2\npiece me at top_left\ngoal me == bottom_right
        move walk(d in orthogonal) { require d != up else \"the roof is low\"; require d != left else \"x\" * (1 / 0); step(me, d) }";
    assert_shows(&after(walls, &[Up]), "You cannot go up: the roof is low.");
    let stuck = "board 1 by 2\npiece me at top_left\nmove go(d in orthogonal) { step(me, d); require false else \"windy\" }\ngoal false";
    assert_shows(&after(stuck, &[Right]), "You cannot go right: windy.");
    assert_shows(&after(walls, &[Left]), "its reason has an error");
}

/// Presses the left button where `from` is drawn, and lets go where `to` is.
fn drag(game: &mut Game<'_>, from: &str, to: &str) {
    let mut mouse = Mouse::default();
    for (kind, text) in [(MouseEventKind::Down(MouseButton::Left), from), (MouseEventKind::Up(MouseButton::Left), to)] {
        let (mut terminal, mut hotspots) = (Terminal::new(TestBackend::new(80, 24)).unwrap(), Hotspots::default());
        terminal.draw(|frame| hotspots = view::draw(frame, game, false)).unwrap();
        let buffer = terminal.backend().buffer();
        let at = buffer.area.positions().find(|at| at.y > 0 && buffer[*at].symbol() == text).unwrap_or_default();
        let event = MouseEvent { kind, column: at.x, row: at.y, modifiers: KeyModifiers::NONE };
        if let Some(action) = mouse.action(event, &hotspots, game) {
            game.act(action).unwrap();
        }
    }
}

#[test]
fn the_mouse_finds_cells_among_wide_marks_and_moves_in_the_list() {
    let case = case(
        r#"board = ["..x", "..."]
        var lit: set of cells() = {}
        move light(c in cells()) { lit += c }
        goal false
        draw { mark([(1, 1), (1, 2)], "🦊"); mark((2, 1), "🍎") }"#,
    );
    let mut game = Game::new(&case, 1).unwrap();
    for text in ["x", "🍎", "6"] {
        drag(&mut game, text, text);
    }
    assert_eq!(game.played().moves, ["light(1 3)", "light(2 1)", "light(2 3)"]);
}

#[test]
fn the_keys_leave_room_for_the_notice_on_a_narrow_screen() {
    let case = case(BARS);
    let mut game = Game::new(&case, 1).unwrap();
    press(&mut game, Up.into()).unwrap();
    assert_shows(&draw(&game, 40, 14), "You cannot go up: that is off the");
    assert!(draw(&game, 40, 14).contains(&"board.".to_owned()));
}

#[test]
fn a_piece_can_be_dragged() {
    let case = case(&BARS.replace("B..", "Bx."));
    let mut game = Game::new(&case, 1).unwrap();
    drag(&mut game, "B", "x");
    assert_eq!(game.played().moves, ["shift(2 1, right)"]);
}

#[test]
fn a_knights_targets_show_their_digit_keys() {
    let spec = "board 3 by 3\npiece me at top_left\nmove jump(d in knight) { step(me, d) }\ngoal me == (1, 3)";
    let screen = after(spec, &[]);
    assert!(screen[2].starts_with(". . .¹") && screen[3].starts_with(". .²."), "{screen:#?}");
    assert_shows(&after(spec, &[Char('2'), Tab, Tab, Enter]), "Solved in 2 moves");
}
