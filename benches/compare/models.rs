//! Each workload's rules in Rust, for the libraries to search.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use crate::libraries::Model;

pub fn solve(library: &str, workload: &str, input: &str) {
    let lines: Vec<&str> = input.lines().collect();
    let numbers = |line: &str| -> Vec<usize> { line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect() };
    let header = numbers(lines[0]);
    match workload {
        "arrow_budget" | "arrow_states" => {
            arrow(library, &Grid::new(&lines[1..]), header[2] as u8, workload == "arrow_states")
        }
        "crucible" => crucible(library, &Grid::new(&lines[1..])),
        "fire" => fire(library, &Grid::new(&lines[1..])),
        "hammers" => hammers(library, &Grid::new(&lines[1..]), header[2] as u8),
        "robots" => {
            let cell = |line: usize| (numbers(lines[line])[1] * 16 + numbers(lines[line])[0]) as u8;
            let model = Model {
                start: [1, 2, 3, 4].map(cell),
                moves: |robots| robot_moves(&lines[5..], robots),
                is_goal: {
                    let target = cell(0);
                    move |robots: [u8; 4]| robots[0] == target
                },
            };
            println!("{}", model.fewest(library));
        }
        "rush_hour" => {
            for board in &lines {
                println!("{}", rush_hour(library, board.as_bytes()));
            }
        }
        "sliding" => {
            sliding(library, header[1], &lines[1..].iter().flat_map(|line| numbers(line)).collect::<Vec<usize>>())
        }
        _ => sokoban(library, &Grid::new(&lines)),
    }
}

struct Grid {
    tiles: Vec<u8>,
    cols: u32,
}

impl Grid {
    fn new(rows: &[&str]) -> Self {
        Self { tiles: rows.concat().into_bytes(), cols: rows[0].len() as u32 }
    }

    fn tile(&self, cell: u32) -> u8 {
        self.tiles[cell as usize]
    }

    fn cells(&self, tiles: &'static str) -> impl Iterator<Item = u32> {
        (0..self.tiles.len() as u32).filter(move |cell| tiles.as_bytes().contains(&self.tile(*cell)))
    }

    fn last(&self) -> u32 {
        self.tiles.len() as u32 - 1
    }

    /// `way` counts quarter turns clockwise from up.
    fn beside(&self, cell: u32, way: u8) -> Option<u32> {
        match way % 4 {
            0 => cell.checked_sub(self.cols),
            1 => Some(cell + 1).filter(|next| next % self.cols > 0),
            2 => Some(cell + self.cols).filter(|next| *next <= self.last()),
            _ => (!cell.is_multiple_of(self.cols)).then(|| cell - 1),
        }
    }
}

fn arrow(library: &str, grid: &Grid, scrolls: u8, counts: bool) {
    let moves = |(room, lefts, rights): (u32, u8, u8)| {
        let way = b"URDL".iter().position(|arrow| *arrow == grid.tile(room)).unwrap_or(0) as u8;
        let turns = (0..=lefts.min(3)).map(|left| (left, 0)).chain((1..=rights.min(3)).map(|right| (0, right)));
        turns
            .filter_map(|(left, right)| {
                Some(((grid.beside(room, way + 3 * left + right)?, lefts - left, rights - right), 1))
            })
            .collect()
    };
    let model = Model {
        start: (0, scrolls, scrolls),
        moves,
        is_goal: |state: (u32, u8, u8)| !counts && state.0 == grid.last(),
    };
    if counts {
        println!("{}", model.states(library))
    } else {
        println!("{}", if model.fewest(library) < 0 { "No" } else { "Yes" })
    }
}

fn crucible(library: &str, grid: &Grid) {
    // A facing of 4 is the start, which may go either way.
    let moves = |(cell, facing): (u32, u8)| {
        let mut moves = Vec::new();
        for way in if facing == 4 { [1, 2] } else { [(facing + 1) % 4, (facing + 3) % 4] } {
            let mut loss = 0;
            for next in std::iter::successors(grid.beside(cell, way), |at| grid.beside(*at, way)).take(3) {
                loss += u32::from(grid.tile(next) - b'0');
                moves.push(((next, way), loss));
            }
        }
        moves
    };
    println!(
        "{}",
        Model { start: (0, 4), moves, is_goal: |state: (u32, u8)| state.0 == grid.last() }.cheapest(library)
    );
}

/// Arriving later is never better, so runners on one cell count as the same.
#[derive(Clone, Copy, Eq)]
struct Runner {
    cell: u32,
    minute: u32,
}

impl PartialEq for Runner {
    fn eq(&self, other: &Self) -> bool {
        self.cell == other.cell
    }
}

impl Hash for Runner {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.cell.hash(hasher);
    }
}

fn fire(library: &str, grid: &Grid) {
    let around =
        |cell: u32| (0..4).filter_map(move |way| grid.beside(cell, way)).filter(|next| grid.tile(*next) != b'#');
    let (mut burns, mut queue) = (vec![u32::MAX; grid.tiles.len()], grid.cells("*").collect::<VecDeque<u32>>());
    for cell in &queue {
        burns[*cell as usize] = 0;
    }
    while let Some(cell) = queue.pop_front() {
        for next in around(cell) {
            if burns[next as usize] == u32::MAX {
                burns[next as usize] = burns[cell as usize] + 1;
                queue.push_back(next);
            }
        }
    }
    let moves = |Runner { cell, minute }| {
        around(cell)
            .filter(|next| minute + 1 < burns[*next as usize])
            .map(|cell| (Runner { cell, minute: minute + 1 }, 1))
            .collect()
    };
    let start = Runner { cell: grid.cells("@").next().unwrap_or(0), minute: 0 };
    let minutes = Model { start, moves, is_goal: |runner: Runner| grid.tile(runner.cell) == b'E' }.fewest(library);
    if minutes < 0 { println!("IMPOSSIBLE") } else { println!("{minutes}") }
}

fn hammers(library: &str, grid: &Grid, hammers: u8) {
    let moves = |(cell, left): (u32, u8)| {
        (0..4)
            .filter_map(|way| grid.beside(cell, way))
            .filter_map(|next| Some(((next, left.checked_sub((grid.tile(next) == b'#').into())?), 1)))
            .collect()
    };
    println!(
        "{}",
        Model { start: (0, hammers), moves, is_goal: |state: (u32, u8)| state.0 == grid.last() }.fewest(library)
    );
}

/// The hero is first. In `drawing`, a cell is four characters wide and two lines high.
pub fn robot_moves(drawing: &[&str], robots: [u8; 4]) -> Vec<([u8; 4], u32)> {
    let mut moves = Vec::with_capacity(16);
    for (robot, (down, across)) in (0..4).flat_map(|robot| [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|way| (robot, way))) {
        let (mut moved, mut at) = (robots, i32::from(robots[robot]));
        while drawing[(at / 16 * 2 + 1 + down) as usize].as_bytes()[(at % 16 * 4 + 2 + 2 * across) as usize] == b' '
            && !robots.contains(&((at + 16 * down + across) as u8))
        {
            at += 16 * down + across;
        }
        moved[robot] = at as u8;
        moved[1..].sort_unstable();
        moves.extend((at != i32::from(robots[robot])).then_some((moved, 1)));
    }
    moves
}

/// A state has the first cell of each car.
pub fn rush_hour(library: &str, board: &[u8]) -> String {
    let cells = |tile: u8| (0..36).filter(|cell| board[*cell] == tile).fold(0u64, |mask, cell| mask | 1 << cell);
    let (cars, walls): (Vec<u64>, u64) = ((b'A'..=b'Z').map(cells).filter(|mask| *mask != 0).collect(), cells(b'x'));
    let shapes: Vec<u64> = cars.iter().map(|mask| mask >> mask.trailing_zeros()).collect();
    let moves = |state: [u8; 18]| {
        let (taken, mut moves) =
            (shapes.iter().zip(state).fold(walls, |taken, (shape, first)| taken | shape << first), Vec::new());
        for (car, shape) in shapes.iter().enumerate() {
            let (stride, place) = if shape & 2 != 0 { (1, state[car] % 6) } else { (6, state[car] / 6) };
            for (way, room) in [(-stride, place), (stride, 6 - place - shape.count_ones() as u8)] {
                let firsts = (1..=room as i8).map(|steps| state[car].wrapping_add_signed(way * steps));
                moves.extend(firsts.take_while(|first| (taken ^ shape << state[car]) & shape << first == 0).map(
                    |first| {
                        let mut moved = state;
                        moved[car] = first;
                        (moved, 1)
                    },
                ));
            }
        }
        moves
    };
    let start = std::array::from_fn(|car| cars.get(car).map_or(0, |mask| mask.trailing_zeros() as u8));
    Model { start, moves, is_goal: |state: [u8; 18]| shapes[0] << state[0] & 1 << 17 != 0 }.fewest_and_states(library)
}

/// A state has four bits for each tile.
fn sliding(library: &str, cols: usize, tiles: &[usize]) {
    let grid = Grid { tiles: vec![0; tiles.len()], cols: cols as u32 };
    let packed = |tile: &dyn Fn(usize) -> usize| {
        (0..tiles.len()).fold(0u64, |state, cell| state | (tile(cell) as u64) << (4 * cell))
    };
    let moves = |state: u64| {
        let gap = (0..).find(|cell| state >> (4 * cell) & 15 == 0).unwrap_or(0);
        let swapped = |cell: u32| (state & !(15 << (4 * cell)) | (state >> (4 * cell) & 15) << (4 * gap), 1);
        (0..4).filter_map(|way| grid.beside(gap, way)).map(swapped).collect()
    };
    let goal = packed(&|cell| (cell + 1) % tiles.len());
    println!(
        "{}",
        Model { start: packed(&|cell| tiles[cell]), moves, is_goal: |state| state == goal }.fewest_and_states(library)
    );
}

/// A state is the keeper's cell, and a bit for each cell that holds a box.
fn sokoban(library: &str, grid: &Grid) {
    let mask = |tiles: &'static str| grid.cells(tiles).fold(0u128, |mask, cell| mask | 1 << cell);
    let floor = |cell: u32, way: u8| grid.beside(cell, way).filter(|next| grid.tile(*next) != b'#');
    let moves = |(keeper, boxes): (u32, u128)| {
        let walk = |way: u8| match floor(keeper, way)? {
            next if boxes >> next & 1 == 0 => Some(((next, boxes), 1)),
            next => floor(next, way)
                .filter(|beyond| boxes >> beyond & 1 == 0)
                .map(|beyond| ((next, boxes ^ 1 << next ^ 1 << beyond), 1)),
        };
        (0..4).filter_map(walk).collect()
    };
    let (start, goal) = ((grid.cells("@+").next().unwrap_or(0), mask("$*")), mask(".*+"));
    println!("{}", Model { start, moves, is_goal: |state: (u32, u128)| state.1 == goal }.fewest(library));
}
