//! The three founding puzzles, against brute force on thousands of small boards.

use std::collections::{HashSet, VecDeque};

use mazelang::Engine;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{load, on, seeds};
use crate::common::project;

/// `case` gives an input and its answer.
fn compare(name: &str, case: fn(&mut ChaCha8Rng) -> (String, String)) {
    let spec = load(&std::fs::read_to_string(project(&format!("examples/{name}.maze"))).unwrap());
    let mut answers = HashSet::new();
    for (seed, mut random) in seeds(2000) {
        let (input, answer) = case(&mut random);
        let engine = [Engine::Auto, Engine::Native, Engine::Auto, Engine::Reference][seed as usize % 4];
        assert_eq!(spec.run(&input, &on(engine)).unwrap(), [answer.as_str()], "{engine:?} on\n{input}");
        answers.insert(answer);
    }
    assert!(answers.len() > 1);
}

fn drawn(grid: &[Vec<char>]) -> String {
    grid.iter().map(|row| row.iter().collect::<String>() + "\n").collect()
}

fn beside(grid: &[Vec<char>], (row, col): (usize, usize), clockwise: usize) -> Option<(usize, usize)> {
    let (down, across) = [(-1, 0), (0, 1), (1, 0), (0, -1)][clockwise % 4];
    let cell = (row.checked_add_signed(down)?, col.checked_add_signed(across)?);
    grid.get(cell.0)?.get(cell.1).map(|_| cell)
}

#[test]
fn arrow() {
    /// Tries every walk that enters no room twice, with every way to turn each arrow.
    fn escapes(grid: &[Vec<char>], path: &mut Vec<(usize, usize)>, lefts: usize, rights: usize) -> bool {
        let here = *path.last().unwrap();
        let arrow = "URDL".find(grid[here.0][here.1]).unwrap();
        here == (grid.len() - 1, grid[0].len() - 1)
            || (0..=lefts).map(|left| (left, 0)).chain((1..=rights).map(|right| (0, right))).any(|(left, right)| {
                let Some(next) = beside(grid, here, arrow + 3 * left + right).filter(|next| !path.contains(next))
                else {
                    return false;
                };
                path.push(next);
                let found = escapes(grid, path, lefts - left, rights - right);
                path.pop();
                found
            })
    }
    compare("arrow", |random| {
        let (rows, cols, k) = (random.random_range(1..=4), random.random_range(1..=4), random.random_range(0..=3));
        let grid: Vec<Vec<char>> =
            (0..rows).map(|_| (0..cols).map(|_| b"UULLDR"[random.random_range(0..6)] as char).collect()).collect();
        (
            format!("{rows} {cols} {k}\n{}", drawn(&grid)),
            if escapes(&grid, &mut vec![(0, 0)], k, k) { "Yes" } else { "No" }.into(),
        )
    });
}

#[test]
fn escape() {
    fn first_walk(grid: &[Vec<char>], here: (usize, usize), end: (usize, usize), steps: usize) -> Option<String> {
        if steps == 0 {
            return (here == end).then(String::new);
        }
        [('d', 2), ('l', 3), ('r', 1), ('u', 0)].into_iter().find_map(|(letter, way)| {
            Some(format!("{letter}{}", first_walk(grid, beside(grid, here, way)?, end, steps - 1)?))
        })
    }
    compare("escape", |random| {
        let (rows, cols, k) = (random.random_range(2..=4), random.random_range(2..=4), random.random_range(1..=7));
        let mut cells: Vec<(usize, usize)> = (0..rows * cols).map(|cell| (cell / cols, cell % cols)).collect();
        cells.shuffle(random);
        let (start, end) = (cells[0], cells[1]);
        let input = format!("{rows} {cols} {} {} {} {} {k}", start.0 + 1, start.1 + 1, end.0 + 1, end.1 + 1);
        (input, first_walk(&vec![vec!['.'; cols]; rows], start, end, k).unwrap_or("impossible".into()))
    });
}

#[test]
fn ricochet() {
    compare("ricochet", |random| {
        let (rows, cols) = (random.random_range(3..=6), random.random_range(3..=6));
        let mut tiles: Vec<char> =
            "RG".chars().chain((2..rows * cols).map(|_| if random.random_bool(0.2) { 'D' } else { '.' })).collect();
        tiles.shuffle(random);
        let grid: Vec<Vec<char>> = tiles.chunks(cols).map(<[char]>::to_vec).collect();
        let start = tiles.iter().position(|tile| *tile == 'R').unwrap();
        let (mut queue, mut seen) = (VecDeque::from([((start / cols, start % cols), 0)]), HashSet::new());
        while let Some((here, slides)) = queue.pop_front() {
            if grid[here.0][here.1] == 'G' {
                return (drawn(&grid), slides.to_string());
            }
            for way in 0..if seen.insert(here) { 4 } else { 0 } {
                let mut at = here;
                while let Some(next) = beside(&grid, at, way).filter(|next| grid[next.0][next.1] != 'D') {
                    at = next;
                }
                queue.push_back((at, slides + 1));
            }
        }
        (drawn(&grid), "-1".into())
    });
}
