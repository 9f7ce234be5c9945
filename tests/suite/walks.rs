//! Small walking puzzles, and a model of them that shares nothing with the interpreter.

use pathfinding::prelude::{bfs, bfs_reach};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::common::Folder;

/// A spec with one walker, from S to G.
pub fn walk_on(board: &str) -> String {
    format!(
        "board \"\"\"\n{board}\n\"\"\"\nwall \"#\"\npiece me at \"S\"\n\
         move walk(d in orthogonal) {{\n    step(me, d)\n    label = letter(d)\n}}\ngoal me on \"G\"\n"
    )
}

/// What a command writes with `--json` for `spec.maze`: an object for each case.
pub fn objects(folder: &Folder, arguments: &[&str], input: &str) -> Vec<Value> {
    let output = folder.maze_reading(&[arguments, &["spec.maze", "--json"]].concat(), input).answer();
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Entering a `%` takes a hammer, and a `v` can only be left downward.
pub const MINE: &str = r##"input {
    cases until end
    k: 0..99
    board 4 by 5 of ".#%v" once "SG"
}
wall "#"
piece me at "S"
budget hammers = k
move walk(d in orthogonal) {
    require me not on "v" or d == down
    step(me, d)
    if me on "%" { spend(hammers) }
}
goal me on "G"
"##;

/// A cell, from (1, 1), and the hammers left.
pub type Miner = ((i64, i64), i64);

#[derive(Clone, Debug)]
pub struct Mine {
    tiles: Vec<char>,
    pub hammers: i64,
}

impl Mine {
    /// Some mines, and the input that holds them all.
    pub fn random(count: usize) -> (Vec<Self>, String) {
        let mut random = ChaCha8Rng::seed_from_u64(5);
        let mut mine = || {
            let mut tiles: Vec<char> = (0..20).map(|_| b"....##%%%v"[random.random_range(0..10)].into()).collect();
            (tiles[random.random_range(0..7)], tiles[random.random_range(13..20)]) = ('S', 'G');
            Self { tiles, hammers: random.random_range(0..3) }
        };
        let mines: Vec<Self> = (0..count).map(|_| mine()).collect();
        let input =
            mines.iter().map(|mine| format!("{}\n{}\n", mine.hammers, String::from_iter(&mine.tiles))).collect();
        (mines, input)
    }

    fn tile(&self, (row, col): (i64, i64)) -> char {
        if (1..=4).contains(&row) && (1..=5).contains(&col) { self.tiles[(row * 5 + col - 6) as usize] } else { '#' }
    }

    pub fn cell(&self, tile: char) -> (i64, i64) {
        let index = self.tiles.iter().position(|own| *own == tile).unwrap() as i64;
        (index / 5 + 1, index % 5 + 1)
    }

    pub fn open_cells(&self) -> usize {
        self.tiles.iter().filter(|tile| **tile != '#').count()
    }

    pub fn start(&self) -> Miner {
        (self.cell('S'), self.hammers)
    }

    pub fn moves(&self, &(cell, hammers): &Miner) -> Vec<Miner> {
        let ways = [(1, 0), (0, -1), (0, 1), (-1, 0)].into_iter().take(if self.tile(cell) == 'v' { 1 } else { 4 });
        let cells = ways.map(|way| (cell.0 + way.0, cell.1 + way.1)).filter(|next| self.tile(*next) != '#');
        cells.map(|next| (next, hammers - i64::from(self.tile(next) == '%'))).filter(|next| next.1 >= 0).collect()
    }

    pub fn states(&self) -> Vec<Miner> {
        bfs_reach(self.start(), |miner| self.moves(miner)).collect()
    }

    /// The fewest moves from `miner` to a state that `ends`, never standing on `avoided`.
    pub fn moves_until(
        &self,
        miner: Miner,
        avoided: Option<(i64, i64)>,
        ends: impl Fn(&Miner) -> bool,
    ) -> Option<usize> {
        let allowed = |miner: &Miner| Some(miner.0) != avoided;
        let route = bfs(&miner, |miner| self.moves(miner).into_iter().filter(allowed), ends);
        route.filter(|_| allowed(&miner)).map(|route| route.len() - 1)
    }

    pub fn to_goal(&self, miner: Miner) -> Option<usize> {
        self.moves_until(miner, None, |miner| miner.0 == self.cell('G'))
    }
}
