//! A state seen as tokens on places, whatever way the spec spells it.
//!
//! A piece is a token on a cell, and a `var` is one on its value. A set has a token on each member. Each value in a list
//! or a written board is a token on its slot, or else each entry of a list is one on its value.
//! Tokens of one *kind* are interchangeable, and never share a place.

use std::ops::Range;

use crate::diagnostic::{Result, Span};
use crate::engine::puzzle::{Bank, Field, GroupSlot, Layout, Puzzle, TileSlot, VarSlot};
use crate::language::board::{Board, CellSet, Point, Side, flood};
use crate::language::eval::{ABSENT, Domain, Value};

/// The index of a cell, the code of a value, or the number of a slot.
pub(super) type Place = u32;
/// The place of a token that has been removed or overwritten.
pub(super) const GONE: Place = ABSENT;
pub(super) const MOST_PLACES: usize = 4096;
/// Sets of kinds, and of the values of a slot, are the bits of a word.
const MOST_BITS: usize = 64;

/// A part of the state that can be hidden. Pieces never are, and budgets always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Var(usize),
    Board,
}

/// Which parts are looked at.
#[derive(Clone, Debug, Default)]
pub(super) struct View {
    pub shown: Vec<Part>,
    /// Those that were shown, and proved too hard to follow, with the code at fault.
    pub barred: Vec<(Part, Span)>,
    /// The lists whose entries are the tokens, rather than their values.
    pub by_entry: Vec<usize>,
    /// Whether pieces get beyond the open cells around their starts.
    pub pieces_roam: bool,
}

pub(super) enum Source {
    /// The indices are into `Schema::pieces`. There are no fields if the pieces never move.
    Pieces {
        group: usize,
        pieces: Range<usize>,
        fields: Vec<Field>,
        absent: u64,
    },
    /// A `var` of one value, or an entry of a list.
    Scalar {
        var: usize,
        field: Field,
    },
    Set {
        var: usize,
        fields: Vec<Field>,
    },
    /// The slots that hold any of these values. Most kinds have one value.
    Value {
        row: usize,
        codes: u64,
    },
}

pub(super) struct Kind {
    pub source: Source,
    /// Where its tokens are taken to stay, ascending. Grounding checks that.
    pub places: Vec<Place>,
    pub may_be_gone: bool,
}

/// A list of fixed length, or a written board. Each of its values is a kind.
pub(super) struct Row {
    pub part: Part,
    pub fields: Vec<Field>,
    pub values: Vec<Value>,
    /// Slots are numbered across all rows.
    pub first_slot: Place,
    pub first_kind: usize,
    /// The cell of each slot, if a board has no slot for some.
    pub cells: Option<Vec<usize>>,
}

#[derive(Default)]
pub(super) struct Parts {
    /// The values of rows come last.
    pub kinds: Vec<Kind>,
    pub rows: Vec<Row>,
    /// The pieces that never move, each as its kind and cell.
    pub fixtures: Vec<(usize, Place)>,
    /// Each offset that a shape covers, with the kinds that have it.
    pub offsets: Vec<(Point, u64)>,
}

impl Kind {
    /// How many tokens it has, if that is the same in every state. Those that are gone count.
    pub fn fixed_count(&self) -> Option<usize> {
        match &self.source {
            Source::Pieces { pieces, .. } => Some(pieces.len()),
            Source::Scalar { .. } => Some(1),
            Source::Set { .. } | Source::Value { .. } => None,
        }
    }
}

impl Row {
    pub fn slots(&self) -> Range<Place> {
        self.first_slot..self.first_slot + self.fields.len() as Place
    }

    pub fn all_values(&self) -> u64 {
        u64::MAX >> (MOST_BITS - self.values.len())
    }

    pub fn code(&self, value: &Value) -> Option<u32> {
        self.values.binary_search(value).ok().map(|code| code as u32)
    }
}

impl Parts {
    /// `None` if there are too many pieces or cells. A shown part that cannot be followed stays hidden.
    pub fn new(puzzle: &Puzzle, layout: &Layout, view: &View, starts: &[u64]) -> Result<Option<Self>> {
        let mut parts = Self::default();
        if !puzzle.schema.pieces.is_empty() {
            let board = puzzle.instance.board()?;
            if board.frame.cells() > MOST_PLACES || puzzle.schema.classes().len() > MOST_BITS {
                return Ok(None);
            }
            parts.add_pieces(puzzle, layout, board);
            let places = if view.pieces_roam {
                Vec::from_iter(0..board.frame.cells() as Place)
            } else {
                parts.cells_around_pieces(
                    board,
                    puzzle.instance.walls()?.open_cells(board),
                    starts.chunks(layout.words),
                )
            };
            for kind in &mut parts.kinds {
                kind.places.clone_from(&places);
            }
        }
        for part in &view.shown {
            if let Part::Var(var) = *part {
                parts.add_var(var, puzzle, layout, view);
            }
        }
        for part in &view.shown {
            parts.add_row(*part, puzzle, layout);
        }
        Ok(Some(parts))
    }

    fn add_pieces(&mut self, puzzle: &Puzzle, layout: &Layout, board: &Board) {
        for pieces in puzzle.schema.classes() {
            let (kind, own) = (self.kinds.len(), &puzzle.schema.pieces[pieces.start]);
            let first = puzzle.schema.groups[own.group].start;
            let members = pieces.clone().map(|piece| piece - first);
            let (fields, may_be_gone) = match &layout.groups[own.group] {
                GroupSlot::Fixed(cells) => {
                    self.fixtures.extend(members.map(|member| (kind, cells[member])));
                    (Vec::new(), false)
                }
                GroupSlot::Packed { bank, may_be_absent } => {
                    (members.map(|member| bank.field(member)).collect(), *may_be_absent)
                }
            };
            for offset in &own.shape {
                match self.offsets.iter_mut().find(|known| known.0 == *offset) {
                    Some((_, kinds)) => *kinds |= 1 << kind,
                    None => self.offsets.push((*offset, 1 << kind)),
                }
            }
            let source = Source::Pieces { group: own.group, pieces, fields, absent: board.frame.cells() as u64 };
            self.kinds.push(Kind { source, places: Vec::new(), may_be_gone });
        }
    }

    fn cells_around_pieces<'a>(
        &self,
        board: &Board,
        open: &CellSet,
        starts: impl Iterator<Item = &'a [u64]>,
    ) -> Vec<Place> {
        let moving = starts.flat_map(|start| (0..self.kinds.len()).flat_map(|kind| self.places_in(kind, start)));
        let cells = moving.chain(self.fixtures.iter().map(|(_, cell)| *cell)).map(|cell| cell as usize);
        let shifts = Vec::from_iter(Side::ALL.into_iter().flat_map(|side| board.shifts(side.offset())));
        flood(CellSet::of(board.frame, cells), open, &shifts).indices().map(|cell| cell as Place).collect()
    }

    fn add_var(&mut self, var: usize, puzzle: &Puzzle, layout: &Layout, view: &View) {
        let count = layout.domains[var].len();
        let is_by_entry = view.by_entry.contains(&var) || count > MOST_BITS as u64;
        let sources = match (&layout.vars[var], fixed_list(var, puzzle, layout)) {
            (VarSlot::One(field), _) => vec![Source::Scalar { var, field: *field }],
            (VarSlot::Set(bank), _) => vec![Source::Set { var, fields: bank.fields() }],
            (_, Some(bank)) if is_by_entry => {
                bank.fields().into_iter().map(|field| Source::Scalar { var, field }).collect()
            }
            (VarSlot::List(_) | VarSlot::Interned(_), _) => return,
        };
        if count <= MOST_PLACES as u64 && self.kinds.len() + sources.len() <= MOST_BITS {
            let kind = |source: Source| Kind { source, places: (0..count as Place).collect(), may_be_gone: false };
            self.kinds.extend(sources.into_iter().map(kind));
        }
    }

    fn add_row(&mut self, part: Part, puzzle: &Puzzle, layout: &Layout) {
        let (bank, domain, cells): (_, &Domain, _) = match (part, &layout.tiles) {
            (Part::Board, TileSlot::Packed { bank, domain, cells }) => (*bank, domain, cells.clone()),
            (Part::Var(var), _) if let (Some(bank), None) = (fixed_list(var, puzzle, layout), self.kind_of(var)) => {
                (bank, &layout.domains[var], None)
            }
            _ => return,
        };
        let first_slot = self.rows.last().map_or(0, |row| row.slots().end);
        if !(1..=MOST_BITS as u64).contains(&domain.len()) || first_slot as usize + bank.len > MOST_PLACES {
            return;
        }
        let values = (0..domain.len()).map(|code| domain.value(code)).collect();
        let row = Row { part, fields: bank.fields(), values, first_slot, first_kind: self.kinds.len(), cells };
        self.rows.push(row);
        for code in 0..domain.len() {
            self.add_values(self.rows.len() - 1, 1 << code);
        }
    }

    pub fn add_values(&mut self, row: usize, codes: u64) {
        let places = self.rows[row].slots().collect();
        self.kinds.push(Kind { source: Source::Value { row, codes }, places, may_be_gone: false });
    }

    pub fn row_of(&self, part: Part) -> Option<&Row> {
        self.rows.iter().find(|row| row.part == part)
    }

    pub fn row_with(&self, slot: Place) -> &Row {
        &self.rows[self.row_number(slot)]
    }

    pub fn row_number(&self, slot: Place) -> usize {
        self.rows.partition_point(|row| row.slots().end <= slot)
    }

    /// The kind of a `var` that is one value or one set, or that of the first entry of a list.
    pub fn kind_of(&self, wanted: usize) -> Option<usize> {
        self.kinds.iter().position(
            |kind| matches!(kind.source, Source::Scalar { var, .. } | Source::Set { var, .. } if var == wanted),
        )
    }

    /// Where the tokens of a kind are in a packed state, ascending.
    pub fn places_in(&self, kind: usize, state: &[u64]) -> Vec<Place> {
        let holding = |fields: &[Field], first: Place, wanted: u64| {
            (first..)
                .zip(fields)
                .filter(|(_, field)| wanted >> field.get(state) & 1 == 1)
                .map(|(place, _)| place)
                .collect()
        };
        match &self.kinds[kind].source {
            Source::Pieces { fields, absent, .. } => {
                let cells = fields.iter().map(|field| field.get(state));
                cells.filter(|cell| cell != absent).map(|cell| cell as Place).collect()
            }
            Source::Scalar { field, .. } => vec![field.get(state) as Place],
            Source::Set { fields, .. } => holding(fields, 0, 0b10),
            Source::Value { row, codes } => holding(&self.rows[*row].fields, self.rows[*row].first_slot, *codes),
        }
    }
}

/// The innermost values of a list whose lengths never change.
fn fixed_list(var: usize, puzzle: &Puzzle, layout: &Layout) -> Option<Bank> {
    let (VarSlot::List(list), declared) = (&layout.vars[var], &puzzle.schema.vars[var]) else { return None };
    let is_fixed = declared.lists.iter().all(|lengths| lengths.least == lengths.most);
    (is_fixed && !declared.is_set && declared.elements == layout.domains[var]).then(|| list.leaves[0])
}
