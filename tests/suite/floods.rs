//! `flood` and `distances` against a search that takes one step at a time with a piece.

use mazelang::{Engine, Options, Spec};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn fenced_board(random: &mut ChaCha8Rng) -> String {
    let (rows, cols) = *[(1, 1), (3, 5), (8, 8), (5, 13), (2, 70), (20, 7)].choose(random).unwrap();
    let (fences, walls) = (*[0.0, 0.15].choose(random).unwrap(), random.random_range(0.0..0.4));
    let mut maybe = |chance: f64, mark: char, blank: char| if random.random_bool(chance) { mark } else { blank };
    let mut drawing = String::new();
    for row in 0..=rows {
        drawing.extend((0..cols).flat_map(|_| ['+', maybe(fences, '-', ' ')]).chain("+\n".chars()));
        if row < rows {
            drawing.extend((0..cols).flat_map(|_| [maybe(fences, '|', ' '), maybe(walls, '#', '.')]).chain(['\n']));
        }
    }
    format!("board fenced \"\"\"\n{drawing}\"\"\" of \".#\"")
}

#[test]
fn they_reach_what_a_piece_does() {
    const STEPS: [&str; 6] = [
        "orthogonal",
        "king",
        "knight",
        "[right, up]",
        "[3 * left, dir(1, -1), dir(0, 0)]",
        "[65 * right, 9 * down, left]",
    ];
    for seed in 0..60 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (board, steps) = (fenced_board(&mut random), STEPS.choose(&mut random).unwrap());
        let wrap = if random.random() { "wrap" } else { "" };
        let text = format!(
            "{board}\n{wrap}\nwall \"#\"\nlet (steps, first) = ({steps}, [top_left, bottom_right])
            piece me at any of first
            move go(d in steps) {{ step(me, d) }}
            print seen(me) == flood(first, by: steps), costs(me) == distances(first, by: steps)
            print seen(me) == flood(first, by: steps, through: \".\"), costs(me) == distances(first, by: steps, through: cells(\".\"))
            print len(seen(me, to: bottom_right in flood(me, by: steps))) == len([c for c in seen(me) if bottom_right in flood(c, by: steps)])"
        );
        let printed = Spec::from_text(&text).unwrap().run("", &Options::new().engine(Engine::Native)).unwrap();
        assert_eq!(printed, ["true true", "true true", "true"], "seed {seed}:\n{text}");
    }
}

#[test]
fn very_many_cells_are_not_taken_for_tiles() {
    let text = "board 30 by 30
        var path: set of [(r, c) for r in 0..32 for c in 0..32] = {(1, 2), (1, 3)}
        var sizes: list of 0..999 = [0, 0]
        let all_over = [(r, c) for r in 0..32 for c in 0..32]
        move go { board[top_left] = \".\"; sizes = [len(flood(top_left, through: path)), len(flood(top_left, through: all_over))] }
        print seen(sizes, exactly: 1)";
    assert_eq!(Spec::from_text(text).unwrap().run("", &Options::new().engine(Engine::Native)).unwrap(), ["3 900"]);
}
