//! The first drafts, each with a seeded input at its judge's full size.

use std::fmt::Display;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::inputs::{drawn, grid, with_corners};

type MakeInput = fn(&mut ChaCha8Rng) -> String;

pub const DRAFTS: [(&str, MakeInput); 15] = [
    ("bus_lines", bus_lines),
    ("cave_risk", |_| "7305 50000 100\n".to_owned()),
    ("common_letters", |random| drawn(&grid(random, 4000, "acgt")[..2])),
    ("islands", |random| format!("1500 1500\n{}", drawn(&grid(random, 1500, "###..")))),
    ("jailbreak", |random| counted(100, || jail(random))),
    ("labyrinth", labyrinth),
    ("left_right", left_right),
    ("prime_path", prime_path),
    ("race_cheats", race_track),
    ("registers", |random| counted(5000, || line(index::sample(random, 10_000, 2)))),
    ("toll_roads", toll_roads),
    ("two_players", two_players),
    ("unicycle", unicycle),
    ("virus_lab", |random| counted(10, || laboratory(random))),
    ("wheel_lock", |random| counted(300, || lock(random))),
];

fn line(values: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(values.into_iter().map(|value| value.to_string())).join(" ") + "\n"
}

fn counted(count: usize, case: impl FnMut() -> String) -> String {
    line([count]) + &String::from_iter(std::iter::repeat_with(case).take(count))
}

/// A chain of lines in random order, each sharing one stop with the next. The trip goes from end to end.
fn bus_lines(random: &mut ChaCha8Rng) -> String {
    let stops = index::sample(random, 1_000_000, 300 * 199 + 1).into_vec();
    let mut lines = Vec::from_iter(stops.windows(200).step_by(199).map(|stops| format!("200 {}", line(stops))));
    lines.shuffle(random);
    format!("300\n{}{}", lines.concat(), line([stops[0], stops[stops.len() - 1]]))
}

/// The prisoners are on a row of doors, so that there is a way out.
fn jail(random: &mut ChaCha8Rng) -> String {
    let mut rows = grid(random, 100, ".......##########***");
    rows[50].fill(b'#');
    for col in index::sample(random, 50, 2) {
        rows[50][25 + col] = b'$';
    }
    format!("100 100\n{}", drawn(&rows))
}

/// A zigzag of corridors three cells wide, with pillars, so that the walk has over a million steps.
fn labyrinth(random: &mut ChaCha8Rng) -> String {
    let mut rows = vec![vec![b'.'; 2500]; 2500];
    for (number, corridor) in rows.chunks_mut(4).enumerate() {
        for col in (2..2498).step_by(2) {
            if random.random() {
                corridor[random.random_range(0..3)][col] = b'#';
            }
        }
        corridor[3].fill(b'#');
        corridor[3][if number % 2 == 0 { 2499 } else { 0 }] = b'.';
    }
    (rows[0][0], rows[2498][2499]) = (b'A', b'B');
    format!("2500 2500\n{}", drawn(&rows))
}

/// Both rations run out a little short of the sides.
fn left_right(random: &mut ChaCha8Rng) -> String {
    let mut rows = grid(random, 2000, "*...");
    for row in &mut rows[997..1002] {
        row[997..1002].fill(b'.');
    }
    format!("2000 2000\n1000 1000\n900 950\n{}", drawn(&rows))
}

fn prime_path(random: &mut ChaCha8Rng) -> String {
    let primes = Vec::from_iter((1000..10_000).filter(|number| (2..100).all(|divisor| number % divisor != 0)));
    counted(500, || line(primes.sample(random, 2)))
}

/// A maze without loops, raced from corner to corner.
fn race_track(random: &mut ChaCha8Rng) -> String {
    let mut rows = vec![vec![b'#'; 271]; 271];
    rows[1][1] = b'S';
    let mut trail: Vec<(usize, usize)> = vec![(1, 1)];
    while let Some(&(row, col)) = trail.last() {
        let around = [(row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2), (row.wrapping_sub(2), col)];
        let fresh = Vec::from_iter(around.into_iter().filter(|&(r, c)| r < 271 && c < 271 && rows[r][c] == b'#'));
        if let Some(&(r, c)) = fresh.choose(random) {
            (rows[r][c], rows[(row + r) / 2][(col + c) / 2]) = (b'.', b'.');
            trail.push((r, c));
        } else {
            trail.pop();
        }
    }
    rows[269][269] = b'E';
    format!("100\n{}", drawn(&rows))
}

/// A toll is a length plus a rise in height, so no round trip pays.
fn toll_roads(random: &mut ChaCha8Rng) -> String {
    let heights = Vec::from_iter((0..=3000).map(|_| random.random_range(0..1000)));
    let road = || {
        let (a, b) = (random.random_range(1..=3000), random.random_range(1..=3000));
        line([a as i64, b as i64, random.random_range(0..5000) + heights[b] - heights[a]])
    };
    format!("3000 {}", counted(20_000, road))
}

fn two_players(random: &mut ChaCha8Rng) -> String {
    let mut rows = grid(random, 64, &format!("#{}", ".".repeat(32)));
    (rows[0][1], rows[63][62]) = (b'.', b'.');
    format!("64\n{}", with_corners(rows, *b"PP"))
}

fn unicycle(random: &mut ChaCha8Rng) -> String {
    let yard = |_| format!("25 25\n{}", with_corners(grid(random, 25, "#......"), *b"ST"));
    (0..1500).map(yard).collect::<String>() + "0 0\n"
}

fn laboratory(random: &mut ChaCha8Rng) -> String {
    let mut tiles = [0; 64];
    tiles[..random.random_range(3..12)].fill(1);
    tiles[..random.random_range(2..4)].fill(2);
    tiles.shuffle(random);
    format!("8 8\n{}", String::from_iter(tiles.chunks(8).map(line)))
}

/// The target is far from 0000, so most codes are visited.
fn lock(random: &mut ChaCha8Rng) -> String {
    let target = (0..4).fold(0, |code, _| 10 * code + random.random_range(3..8));
    let count = random.random_range(250..=500);
    let codes = index::sample(random, 10_000, count).into_iter().filter(|code| ![0, target].contains(code));
    let dead = Vec::from_iter(codes.map(|code| format!("{code:04}")));
    format!("{}\n{}{target}\n", dead.len(), line(&dead))
}
