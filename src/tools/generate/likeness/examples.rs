//! The spec's examples, and which of their tiles are only background.

use crate::language::board::{Frame, IntervalSet};
use crate::language::check::program::InputKind;
use crate::language::eval::Instance;
use crate::language::value::Value;
use crate::tools::generate::block::{Hints, Outline};

/// Tiles that mean nothing unless the spec says so.
const FLOORS: &str = ". -_";
/// More examples than this teach little more.
const MOST_EXAMPLES: usize = 200;

#[derive(Clone, PartialEq)]
pub(super) struct Example {
    /// It is of no cells if the input has no board.
    pub frame: Frame,
    pub tiles: Vec<i64>,
    /// For each item, its ints, or the characters of its texts.
    pub columns: Vec<Vec<i64>>,
}

/// The tiles that are no things.
#[derive(Clone, Copy)]
pub(super) struct Legend {
    pub ground: i64,
    pub wall: Option<i64>,
}

impl Example {
    /// No two are alike. Each floor that the spec cannot tell from the others has become the commonest.
    pub fn all(outline: &Outline<'_>, hints: &Hints) -> Vec<Self> {
        let mut examples: Vec<Self> = Vec::new();
        for instance in outline.example_cases().take(MOST_EXAMPLES) {
            let example = Self::new(&instance, outline);
            if !examples
                .iter()
                .any(|known| known == &example || (outline.board.is_some() && known.tiles == example.tiles))
            {
                examples.push(example);
            }
        }
        let floors = floors(outline, hints);
        if let Some(commonest) = floors.iter().max_by_key(|floor| total(&examples, *floor)) {
            for tile in
                examples.iter_mut().flat_map(|example| &mut example.tiles).filter(|tile| floors.contains(**tile))
            {
                *tile = commonest;
            }
        }
        examples
    }

    fn new(instance: &Instance, outline: &Outline<'_>) -> Self {
        let mut columns = vec![Vec::new(); outline.items.len()];
        for (source, value) in outline.sources.iter().zip(&instance.inputs) {
            let is_kept =
                matches!(outline.items[source.item].source.kind, InputKind::Int { .. } | InputKind::Text { .. });
            if let Some(value) = value.as_ref().filter(|_| is_kept) {
                flatten(value, &mut columns[source.item]);
            }
        }
        match instance.board().ok().filter(|_| outline.board.is_some()) {
            Some(board) => {
                let frame = Frame::plain(board.frame.rows, board.frame.cols);
                Self { frame, tiles: board.tiles.map(|tile| tile), columns }
            }
            None => Self { frame: Frame::plain(0, 0), tiles: Vec::new(), columns },
        }
    }

    pub fn count(&self, tiles: &IntervalSet) -> usize {
        self.tiles.iter().filter(|tile| tiles.contains(**tile)).count()
    }

    pub fn count_of(&self, tile: i64) -> usize {
        self.tiles.iter().filter(|own| **own == tile).count()
    }

    /// How many cells are no wall. It is at least 1.
    pub fn room(&self, legend: Legend) -> usize {
        (self.tiles.len() - legend.wall.map_or(0, |wall| self.count_of(wall))).max(1)
    }
}

fn flatten(value: &Value, codes: &mut Vec<i64>) {
    match value {
        Value::Int(int) => codes.push(*int),
        Value::Text(text) => codes.extend(text.iter().map(|c| *c as i64)),
        list => {
            for item in list.items() {
                flatten(&item, codes);
            }
        }
    }
}

pub(super) fn total(examples: &[Example], tile: i64) -> usize {
    examples.iter().map(|example| example.count_of(tile)).sum()
}

pub(super) fn shown(examples: &[Example]) -> IntervalSet {
    examples.iter().flat_map(|example| example.tiles.iter().copied()).collect()
}

/// The tiles that are all the same to the spec.
pub(super) fn floors(outline: &Outline<'_>, hints: &Hints) -> IntervalSet {
    if outline.program.number_board || hints.reads_any_tile {
        return IntervalSet::default();
    }
    FLOORS
        .chars()
        .map(|floor| floor as i64)
        .collect::<IntervalSet>()
        .difference(&hints.mentioned)
        .difference(&hints.counted)
}

impl Legend {
    /// `None` if every tile is as much a thing as any other, as on a board of arrows or of costs.
    pub fn of(examples: &[Example], outline: &Outline<'_>, hints: &Hints) -> Option<Self> {
        let numbers = outline.program.number_board;
        let shown = shown(examples).difference(&hints.counted);
        // Many a spec has its moves keep off `#`, and declares no wall.
        let usual = IntervalSet::only('#' as i64).intersection(&hints.mentioned);
        let walls = if hints.walls.is_empty() && !numbers { &usual } else { &hints.walls };
        let wall = walls.intersection(&shown).iter().max_by_key(|wall| total(examples, *wall));
        let is_plain = |tile: i64| if numbers { tile == 0 } else { FLOORS.chars().any(|floor| floor as i64 == tile) };
        let open = hints.start_tiles.iter().fold(shown.difference(walls), |open, start| open.difference(&start.tiles));
        let rank = |tile: &i64| (!hints.mentioned.contains(*tile), is_plain(*tile), total(examples, *tile));
        let ground = open.iter().max_by_key(rank)?;
        (!hints.mentioned.is_empty() || (is_plain(ground) && !numbers)).then_some(Self { ground, wall })
    }

    pub fn is_thing(self, tile: i64) -> bool {
        tile != self.ground && Some(tile) != self.wall
    }
}
