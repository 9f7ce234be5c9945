//! The board, and what each of its tiles stands for: floor, wall, goal, or only where something starts.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::Scene;
use super::mentions::{TileTests, fixed_value, is_about_cells, tiles_named_in, tiles_written};
use crate::diagnostic::Result;
use crate::language::board::{Board, CellSet, IntervalSet, Side, Walls, flood};
use crate::language::check::Expr;
use crate::language::eval::State;
use crate::language::value::Rgb;
use crate::tools::render::palette::tile_fill;

/// How many cells are looked at to tell which tile is the floor.
const FLOOR_SAMPLE: usize = 100_000;
/// The tiles that people draw for an empty cell. The last two also have other uses.
const BLANKS: [char; 4] = ['.', ' ', '-', '_'];
/// More kinds of tile than this cannot be told apart by colour.
const MOST_COLOURED: u64 = 100;

pub(crate) struct Ground<'a> {
    pub board: &'a Board,
    walls: &'a Walls,
    /// The tile of most open cells, which a drawing may cover at no loss.
    floor: Option<i64>,
    /// The floor, and the tiles that look empty and that no rule tells from it.
    blanks: IntervalSet,
    /// Tiles that only said where something starts. Left in place, they would look like more of it.
    starters: IntervalSet,
    usual_wall: Option<i64>,
    /// The padding around a board that is not a rectangle.
    outside: Option<CellSet>,
    /// For the tiles that moves write.
    fills: BTreeMap<i64, Rgb>,
    pub has_digits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) enum Terrain {
    /// No part of the level.
    Void,
    Floor,
    Wall,
    Goal,
    /// Any other tile.
    Feature,
    Collected,
}

/// A cell as it is without pieces and without `draw`.
pub(in super::super) struct Tile {
    pub terrain: Terrain,
    /// Empty if the terrain says it all.
    pub text: String,
    pub fill: Option<Rgb>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(scene: &Scene<'a>, board: &'a Board, start: &State) -> Result<Self> {
        let instance = scene.model.instance();
        let mut ground = Self {
            board,
            walls: instance.walls()?,
            floor: None,
            blanks: IntervalSet::default(),
            starters: starters(scene, board, start),
            usual_wall: None,
            outside: None,
            fills: BTreeMap::new(),
            has_digits: board.numbers,
        };
        let tests = TileTests::of_rules(instance);
        ground.find_floor(scene, &tests);
        let floor = ground.floor.unwrap_or('.' as i64);
        let has_meaning = |tile: i64| tests.single_out(tile, floor) || (board.numbers && tests.reads_values);
        let is_spare = |tile: &i64| scene.is_goal_tile(*tile) || !has_meaning(*tile);
        ground.starters = ground.starters.iter().filter(is_spare).collect();
        ground.outside = ground.find_outside(scene, start);
        if instance.program.effects.writes_board {
            ground.choose_fills(scene);
        }
        Ok(ground)
    }

    fn find_floor(&mut self, scene: &Scene<'_>, tests: &TileTests) {
        let (board, cells) = (self.board, self.board.frame.cells());
        let (mut open, mut walls) = (BTreeMap::<i64, usize>::new(), BTreeMap::<i64, usize>::new());
        for cell in (0..cells).step_by((cells / FLOOR_SAMPLE) | 1) {
            let tile = board.tiles.get(cell);
            self.has_digits |=
                !self.starters.contains(tile) && u8::try_from(tile).is_ok_and(|tile| tile.is_ascii_digit());
            if self.walls.tiles.contains(tile) && tile != ' ' as i64 {
                *walls.entry(tile).or_default() += 1;
            } else if self.walls.open[cell] == 1 && !self.starters.contains(tile) && !scene.is_goal_tile(tile) {
                *open.entry(tile).or_default() += 1;
            }
        }
        self.usual_wall = walls.iter().max_by_key(|(tile, count)| (**tile == '#' as i64, **count)).map(|wall| *wall.0);
        let total: usize = open.values().sum();
        let commonest = open.iter().find(|(_, count)| **count > 1 && **count * 4 > total * 3).map(|(tile, _)| *tile);
        let blanks = if board.numbers { Vec::new() } else { BLANKS.map(|tile| tile as i64).to_vec() };
        let is_unnamed = |tile: i64| !tests.reads_values && !tests.single_out(tile, ' ' as i64);
        let shown = blanks.iter().enumerate().filter(|(place, tile)| *place < 2 || is_unnamed(**tile));
        let shown = shown.filter_map(|(place, tile)| Some((place < 2, *open.get(tile)?, *tile)));
        let blank = shown.max().map(|(.., tile)| tile);
        self.floor = if scene.model.program().effects.writes_board {
            // Whichever tile is commonest at the start need not stay so.
            blank.or(Some('.' as i64).filter(|dot| !board.numbers && board.allowed.contains(*dot)))
        } else {
            commonest.or(blank)
        };
        let Some(floor) = self.floor else { return };
        let is_alike =
            |tile: &i64| !tests.reads_values && !tests.single_out(*tile, floor) && !tests.single_out(floor, *tile);
        self.blanks = blanks.into_iter().filter(is_alike).chain([floor]).collect();
    }

    /// Empty cells that are walled off from everything, and reach the edge. A board drawn with dots has none.
    fn find_outside(&self, scene: &Scene<'_>, start: &State) -> Option<CellSet> {
        let (board, frame) = (self.board, self.board.frame);
        let is_padded = self.blanks.contains(' ' as i64) && self.floor != Some('.' as i64) && board.fences.is_empty();
        if !is_padded || frame.cells() > FLOOR_SAMPLE || scene.tokens.is_empty() {
            return None;
        }
        let open = self.walls.open_cells(board);
        let shifts: Vec<_> = Side::ALL.into_iter().flat_map(|side| board.shifts(side.offset())).collect();
        let used = open.indices().filter(|cell| !self.blanks.contains(board.tiles.get(*cell)));
        let used =
            used.chain(scene.occupied(start)).chain(scene.destinations.iter().flat_map(|place| place.cells.clone()));
        let inside = flood(CellSet::of(frame, used), open, &shifts);
        let rim = open.indices().filter(|cell| frame.is_on_edge(*cell) && !inside.contains(*cell));
        Some(flood(CellSet::of(frame, rim), open, &shifts))
    }

    fn choose_fills(&mut self, scene: &Scene<'_>) {
        let shown = self.board.tiles.distinct();
        let tiles = if self.board.allowed.len() <= MOST_COLOURED { self.board.allowed.union(&shown) } else { shown };
        let tiles = tiles.intersection(&tiles_written(scene.model.instance()));
        let tiles = tiles.difference(&self.blanks).difference(&self.starters).difference(&self.walls.tiles);
        if tiles.len() <= MOST_COLOURED {
            let tiles: Vec<i64> = tiles.iter().filter(|tile| !scene.is_goal_tile(*tile)).collect();
            self.fills = tiles.iter().enumerate().map(|(place, tile)| (*tile, tile_fill(place, tiles.len()))).collect();
        }
    }

    pub(super) fn is_blank(&self, tile: i64) -> bool {
        self.blanks.contains(tile)
    }

    /// Whether the cell shows nothing of its own at the start.
    pub(super) fn is_bare(&self, cell: usize) -> bool {
        let code = self.board.tiles.get(cell);
        self.blanks.contains(code) || self.starters.contains(code)
    }

    pub(in super::super) fn tile(&self, scene: &Scene<'_>, state: &State, cell: usize) -> Tile {
        let written = state.written_tile(cell);
        let code = written.unwrap_or_else(|| self.board.tiles.get(cell));
        let is_goal = scene.destinations.iter().any(|place| match &place.tiles {
            Some(tiles) => tiles.contains(code),
            None => place.cells.binary_search(&cell).is_ok(),
        });
        let is_character = |wanted: char| !self.board.numbers && code == wanted as i64;
        let is_bare = self.blanks.contains(code) || (written.is_none() && self.starters.contains(code));
        let is_wall = self.walls.tiles.contains(code) || self.walls.fixed.binary_search(&cell).is_ok();
        let (terrain, is_plain) = match is_wall {
            true if is_character(' ') => (Terrain::Void, true),
            true => (Terrain::Wall, is_bare || self.usual_wall == Some(code)),
            false if is_goal => (Terrain::Goal, is_bare || is_character('.') || is_character(' ')),
            false if !is_bare => (Terrain::Feature, false),
            false if self.outside.as_ref().is_some_and(|outside| outside.contains(cell)) => (Terrain::Void, true),
            false => (Terrain::Floor, true),
        };
        let text = if is_plain { String::new() } else { self.board.tile_value(code).to_string() };
        Tile { terrain, text, fill: self.fills.get(&code).copied().filter(|_| terrain == Terrain::Feature) }
    }

    /// The tile that a plain floor or wall is drawn with, unless that would not show.
    pub(in super::super) fn usual_text(&self, terrain: Terrain) -> Option<String> {
        let code = if terrain == Terrain::Wall { self.usual_wall } else { self.floor };
        let is_faint = |code: &i64| !self.board.numbers && BLANKS[1..].iter().any(|blank| *blank as i64 == *code);
        Some(self.board.tile_value(code.filter(|code| !is_faint(code))?).to_string()).filter(|text| text.width() > 0)
    }

    pub(in super::super) fn has_floor(&self) -> bool {
        self.floor.is_some()
    }
}

/// The tiles by which declarations place a piece, or a var's cells. A choice of starts stays on show.
fn starters(scene: &Scene<'_>, board: &Board, start: &State) -> IntervalSet {
    let (instance, shown) = (scene.model.instance(), board.tiles.distinct());
    let groups = instance.program.groups.iter().filter(|group| !group.any_of).map(|group| &group.places);
    let vars = instance.program.vars.iter().filter(|var| !var.any_of && is_about_cells(&var.ty)).map(|var| &var.start);
    let occupied = CellSet::of(board.frame, scene.occupied(start));
    // Unlike `cell("S")`, `cell("D") + down` leaves its tile a meaning.
    let covered = |tiles: IntervalSet| {
        let bare = board.tiles.find(&tiles).into_iter().filter(|cell| !occupied.contains(*cell));
        tiles.difference(&bare.map(|cell| board.tiles.get(cell)).collect())
    };
    let named = |places: &Expr| {
        if is_about_cells(&places.ty) {
            return covered(tiles_named_in(instance, places).intersection(&shown));
        }
        fixed_value(instance, places).map(|tiles| IntervalSet::of(&tiles).intersection(&shown)).unwrap_or_default()
    };
    groups.chain(vars).fold(IntervalSet::default(), |all, places| all.union(&named(places)))
}
