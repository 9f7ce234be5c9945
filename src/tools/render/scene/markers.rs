//! The marks that drawings add to a board. None is one of its tiles, or looks like one.

use crate::language::board::{Board, IntervalSet};

/// For pieces and the like, each with its form on a goal cell.
const FIGURES: [(char, char); 10] = [
    ('●', '◉'),
    ('■', '▣'),
    ('▲', '◭'),
    ('◆', '◈'),
    ('★', '✪'),
    ('♣', '♧'),
    ('♥', '♡'),
    ('♠', '♤'),
    ('♦', '♢'),
    ('✚', '✜'),
];
/// Each mark, and then those that stand in for it.
const STAND_INS: [&str; 23] = [
    "○◇◻",
    "◎⊚⊙",
    "◌◍⊖",
    "·∙⋅",
    ".∙⋅",
    "#▒▓",
    "+✛⊹",
    "!‼✗",
    "<«‹",
    "↓⇓⇣",
    "←⇐⇠",
    "→⇒⇢",
    "↑⇑⇡",
    "↘⇘",
    "↖⇖",
    "↙⇙",
    "↗⇗",
    "↔⇔",
    "↕⇕",
    "▾⌄",
    "◂⊲",
    "▸⊳",
    "▴⌃",
];
/// For any other mark.
const SPARES: &str = "※¤§¶∆∇≈≡";
/// A mark, and the tiles that it could be taken for.
const LOOKALIKES: [(char, &str); 3] = [('○', "oO◯"), ('●', "⬤•⚫"), ('■', "█◼⬛")];
/// A board that allows more tiles than this allows any, which says nothing of those that it will show.
const MOST_LISTED: u64 = 1_000;

pub(super) struct Markers {
    tiles: IntervalSet,
}

impl Markers {
    pub fn new(board: Option<&Board>) -> Self {
        let tiles = match board {
            Some(board) if board.numbers => ('0' as i64..='9' as i64).chain(['-' as i64]).collect(),
            Some(board) if board.allowed.len() <= MOST_LISTED => board.allowed.union(&board.tiles.distinct()),
            Some(board) => board.tiles.distinct(),
            None => IntervalSet::default(),
        };
        Self { tiles }
    }

    pub fn is_free(&self, mark: char) -> bool {
        let alike = LOOKALIKES.iter().filter(|row| row.0 == mark).flat_map(|row| row.1.chars());
        !alike.chain([mark]).any(|tile| self.tiles.contains(tile as i64))
    }

    /// `mark`, or one like it.
    pub fn for_mark(&self, mark: char) -> char {
        if self.is_free(mark) {
            return mark;
        }
        let stand_ins = STAND_INS.iter().find(|row| row.starts_with(mark)).unwrap_or(&"");
        stand_ins.chars().chain(SPARES.chars()).find(|other| self.is_free(*other)).unwrap_or(mark)
    }

    /// They repeat once they run out.
    pub fn figure(&self, position: usize) -> char {
        let free: Vec<char> = FIGURES.iter().map(|figure| figure.0).filter(|figure| self.is_free(*figure)).collect();
        free.get(position % free.len().max(1)).copied().unwrap_or_else(|| self.for_mark(FIGURES[0].0))
    }

    /// The form that a figure takes on a goal cell.
    pub fn placed(&self, figure: &str) -> Option<char> {
        let (_, placed) = FIGURES.iter().find(|row| figure.chars().eq([row.0]))?;
        Some(*placed).filter(|placed| self.is_free(*placed))
    }
}
