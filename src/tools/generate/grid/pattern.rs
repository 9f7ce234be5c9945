//! Where walls stand: open ground, rubble, bars, corridors or a maze.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Random;
use super::style::one_of;

/// For each cell in reading order, whether it is a wall.
pub(super) fn wall_pattern(sides: [usize; 2], random: &mut Random) -> Vec<bool> {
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
    walls.iter_mut().for_each(|wall| *wall &= !random.random_ratio(percent, 100));
    walls
}

fn bars([rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
    let mut walls = vec![false; rows * cols];
    let longest = random.random_range(2..=(rows.max(cols) / 2).max(2));
    for _ in 0..=rows * cols / (longest * random.random_range(2..=4)) {
        let (row, col, across) = (random.random_range(0..rows), random.random_range(0..cols), random.random::<bool>());
        let cells =
            (0..random.random_range(1..=longest)).map(|at| if across { (row, col + at) } else { (row + at, col) });
        cells.filter(|cell| cell.0 < rows && cell.1 < cols).for_each(|(row, col)| walls[row * cols + col] = true);
    }
    walls
}

/// Parallel walls with one gap each: at alternate ends, which makes the longest walk, or anywhere.
fn corridors([rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
    let mut walls = vec![false; rows * cols];
    let (across, winds, period) = (random.random::<bool>(), random.random::<bool>(), one_of(&[2, 2, 3, 4], random));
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
    let [height, width] = [rows, cols].map(|side| ((side - 1) | 1) as isize);
    let mut walls = vec![true; (height * width) as usize];
    let mut trail =
        vec![(random.random_range(0..height as i64) as isize & !1, random.random_range(0..width as i64) as isize & !1)];
    let index = |row: isize, col: isize| (row * width + col) as usize;
    while let Some(&(row, col)) = trail.last() {
        walls[index(row, col)] = false;
        let mut steps = [(0, 2), (2, 0), (0, -2), (-2, 0)];
        steps.shuffle(random);
        let is_new = |&(row, col): &(isize, isize)| {
            (0..height).contains(&row) && (0..width).contains(&col) && walls[index(row, col)]
        };
        match steps.map(|step| (row + step.0, col + step.1)).into_iter().find(is_new) {
            Some(next) => {
                walls[index((row + next.0) / 2, (col + next.1) / 2)] = false;
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
    let source = |cell: usize| index(((cell / cols) as isize).min(height - 1), ((cell % cols) as isize).min(width - 1));
    (0..rows * cols).map(|cell| walls[source(cell)]).collect()
}
