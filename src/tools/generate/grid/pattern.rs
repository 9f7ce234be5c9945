//! Where walls stand: open ground, rubble, bars, corridors or a maze.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::language::board::{Frame, Point};
use crate::tools::generate::random::{Random, one_of};

/// For each cell in reading order, whether it is a wall.
pub(crate) fn wall_pattern(sides: [usize; 2], random: &mut Random) -> Vec<bool> {
    let mut walls = match random.random_range(0..20) {
        0 => return vec![false; sides[0] * sides[1]],
        1..=10 => {
            let percent = one_of(&[5, 10, 15, 20, 25, 30, 35, 45, 60], random);
            return (0..sides[0] * sides[1]).map(|_| random.random_ratio(percent, 100)).collect();
        }
        11..=13 => bars(sides, random),
        14..=15 => corridors(sides, random),
        _ => maze(sides, random),
    };
    // Holes make loops, and with them a choice of routes.
    let percent = one_of(&[0, 0, 5, 20], random);
    for wall in &mut walls {
        *wall &= !random.random_ratio(percent, 100);
    }
    walls
}

fn bars([rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
    let mut walls = vec![false; rows * cols];
    let longest = random.random_range(2..=(rows.max(cols) / 2).max(2));
    for _ in 0..=rows * cols / (longest * random.random_range(2..=4)) {
        let (row, col) = (random.random_range(0..rows), random.random_range(0..cols));
        let across: bool = random.random();
        for at in 0..random.random_range(1..=longest) {
            let (row, col) = if across { (row, col + at) } else { (row + at, col) };
            if row < rows && col < cols {
                walls[row * cols + col] = true;
            }
        }
    }
    walls
}

/// Parallel walls with one gap each: at alternate ends, which makes the longest walk, or anywhere.
fn corridors([rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
    let mut walls = vec![false; rows * cols];
    let across: bool = random.random();
    let winds: bool = random.random();
    let period = one_of(&[2, 2, 3, 4], random);
    let (lines, length) = if across { (rows, cols) } else { (cols, rows) };
    for (number, line) in (period - 1..lines - 1).step_by(period).enumerate() {
        let gap = if winds { (1 - number % 2) * (length - 1) } else { random.random_range(0..length) };
        for at in (0..length).filter(|at| *at != gap) {
            walls[if across { line * cols + at } else { at * cols + line }] = true;
        }
    }
    walls
}

/// A depth-first maze on the even rows and columns. An even side repeats its last line, so every corner is in it.
fn maze([rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
    let [height, width] = [rows, cols].map(|side| (side - 1) | 1);
    let frame = Frame::plain(height, width);
    let mut walls = vec![true; frame.cells()];
    let [row, col] = [height, width].map(|side| random.random_range(0..side as i64) as usize & !1);
    let mut stack = vec![row * width + col];
    while let Some(&cell) = stack.last() {
        walls[cell] = false;
        let mut steps = [Point::new(0, 2), Point::new(2, 0), Point::new(0, -2), Point::new(-2, 0)];
        steps.shuffle(random);
        let mut rooms = steps.into_iter().filter_map(|step| frame.shifted(frame.point(cell), step));
        if let Some(next) = rooms.find(|room| walls[*room]) {
            walls[cell.midpoint(next)] = false;
            stack.push(next);
        } else {
            stack.pop();
        }
    }
    (0..rows * cols).map(|cell| walls[(cell / cols).min(height - 1) * width + (cell % cols).min(width - 1)]).collect()
}
