//! Seeded inputs, the same on every machine.

use std::collections::HashSet;

use pathfinding::prelude::bfs_reach;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::drafts::DRAFTS;
use crate::models::{robot_moves, rush_hour};

const SOKOBAN: &str = "\
##########
#   ##   #
# $    $ #
#  #  #  #
#. # $ .##
##   #  @#
#  .$    #
#   # .  #
##########
";

pub fn input(name: &str) -> String {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    match name {
        "arrow_budget" => format!("50 50 150\n{}", drawn(&grid(random, 50, "UL"))),
        "arrow_1500" => format!("50 50 1500\n{}", drawn(&grid(random, 50, "UL"))),
        "arrow_states" => format!("50 50 150\n{}", drawn(&grid(random, 50, "UDLR"))),
        "arrow_states_large" => format!("50 50 440\n{}", drawn(&grid(random, 50, "UDLR"))),
        "crucible" => format!("800 800\n{}", drawn(&grid(random, 800, "123456789"))),
        "crucible_large" => format!("2530 2530\n{}", drawn(&grid(random, 2530, "123456789"))),
        "escape" => "50 50 1 1 50 50 2500\n".to_owned(),
        "fire" => fire(random),
        "hammers" => format!("1000 1000 10\n{}", with_corners(grid(random, 1000, "###....."), [b'.'; 2])),
        "ricochet" => with_corners(grid(random, 100, "D......."), *b"RG"),
        "robots" => robots(random),
        "rush_hour" => std::iter::repeat_with(|| traffic_jam(random))
            .filter(|board| is_roomy(board))
            .take(250)
            .map(|board| board + "\n")
            .collect(),
        "sliding" => "2 5\n0 5 3 2 1\n9 4 8 7 6\n".to_owned(),
        "sokoban" => SOKOBAN.to_owned(),
        _ => DRAFTS.iter().find(|draft| draft.0 == name).map_or(String::new(), |(_, make)| make(random)),
    }
}

pub fn grid(random: &mut ChaCha8Rng, size: usize, tiles: &str) -> Vec<Vec<u8>> {
    (0..size).map(|_| (0..size).filter_map(|_| tiles.as_bytes().choose(random).copied()).collect()).collect()
}

pub fn drawn(rows: &[Vec<u8>]) -> String {
    rows.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

pub fn with_corners(mut rows: Vec<Vec<u8>>, [first, last]: [u8; 2]) -> String {
    let end = rows.len() - 1;
    (rows[0][0], rows[end][end]) = (first, last);
    drawn(&rows)
}

/// A zigzag of halls strewn with rubble. The fire starts just behind the runner.
fn fire(random: &mut ChaCha8Rng) -> String {
    let mut rows = grid(random, 2000, "#....");
    for hall in 1..10 {
        rows[hall * 200] = (0..2000)
            .map(|col| if (if hall % 2 == 0 { col } else { 1999 - col }) < 200 { b'.' } else { b'#' })
            .collect();
    }
    rows[0][..6].copy_from_slice(b"*....@");
    rows[1999][998..1003].copy_from_slice(b"..E..");
    format!("2000 2000\n{}", drawn(&rows))
}

/// A board with random corners of fences. The target is the last new cell that the hero reaches in three million states.
fn robots(random: &mut ChaCha8Rng) -> String {
    let line = |number: usize| match number {
        0 | 32 => "+---".repeat(16) + "+",
        _ if number.is_multiple_of(2) => "+   ".repeat(16) + "+",
        _ => format!("|{}|", " ".repeat(63)),
    };
    let mut drawing: Vec<String> = (0..33).map(line).collect();
    for _ in 0..22 {
        let (row, col) = (2 * random.random_range(0..16) + 1, 4 * random.random_range(0..16));
        let (side, end) = (col + 4 * random.random_range(0..2), row + 2 * random.random_range(0..2) - 1);
        drawing[row].replace_range(side..=side, "|");
        drawing[end].replace_range(col + 1..col + 4, "---");
    }
    let (lines, start, mut reached) =
        (drawing.iter().map(String::as_str).collect::<Vec<&str>>(), [35, 77, 150, 220], HashSet::new());
    let states =
        bfs_reach(start, |robots| robot_moves(&lines, *robots).into_iter().map(|(next, _)| next)).take(3_000_000);
    let target = states.map(|robots| robots[0]).filter(|cell| reached.insert(*cell)).last();
    target.into_iter().chain(start).map(|cell| format!("{},{}\n", cell % 16, cell / 16)).collect::<String>()
        + &drawing.join("\n")
        + "\n"
}

fn traffic_jam(random: &mut ChaCha8Rng) -> String {
    let mut board = [b'.'; 36];
    board[12..14].fill(b'A');
    let mut places: Vec<(usize, usize, usize)> =
        (0..36).flat_map(|first| [(first, 1, 2), (first, 6, 2), (first, 1, 3), (first, 6, 3)]).collect();
    places.shuffle(random);
    let mut names = (b'B'..=b'Z').take(random.random_range(9..14));
    for (first, stride, length) in places {
        let fits = if stride == 1 { first % 6 + length <= 6 && first / 6 != 2 } else { first / 6 + length <= 6 };
        let cells = (0..length).map(|part| first + part * stride);
        let is_free = fits && cells.clone().all(|cell| board[cell] == b'.');
        if is_free && let Some(name) = names.next() {
            for cell in cells {
                board[cell] = name;
            }
        }
    }
    String::from_utf8_lossy(&board).into_owned()
}

/// Whether it has about as many positions as a published puzzle.
fn is_roomy(board: &str) -> bool {
    rush_hour("pathfinding", board.as_bytes())
        .split(' ')
        .nth(1)
        .and_then(|states| states.parse().ok())
        .is_some_and(|states: usize| (1000..30_000).contains(&states))
}
