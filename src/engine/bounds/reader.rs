//! Finds the tracked tokens in packed states.

use super::abstraction::{Abstraction, NO_SPOT, Spot, Tracked};
use super::parts::{Parts, Place, Row, Source};
use crate::engine::puzzle::Field;

/// States are read this many at a time.
pub(super) const BLOCK: usize = 64;
/// The spot of one token in each state of a block.
pub(super) type Column = [Spot; BLOCK];

pub(super) struct Reader {
    pub words: usize,
    /// For each tracked kind, that of its first token. The last is spare, and takes the values that nobody tracks.
    pub first_columns: Vec<usize>,
    placed: Vec<Placed>,
    sets: Vec<Members>,
    rows: Vec<Slots>,
}

/// A token whose place is in a field.
struct Placed {
    field: Field,
    column: usize,
    /// By the value of the field.
    spots: Vec<Spot>,
}

struct Members {
    /// A field for the bits that lie in each word, with the place of its lowest.
    runs: Vec<(Field, usize)>,
    columns: std::ops::Range<usize>,
    spots: Vec<Spot>,
}

/// Every value of a row can get to every slot, so the spot of a slot is its position plus 1.
struct Slots {
    fields: Vec<Field>,
    /// By code: its first column, and 1 if it has more.
    columns: [(u8, u8); 64],
    has_repeats: bool,
}

impl Reader {
    pub fn new(parts: &Parts, abstraction: &Abstraction, words: usize) -> Self {
        let mut first_columns = vec![0];
        for tracked in &abstraction.tracked {
            first_columns.push(first_columns[first_columns.len() - 1] + tracked.count);
        }
        let spare = (first_columns[abstraction.tracked.len()] as u8, 0);
        let slots = |row: &Row| Slots { fields: row.fields.clone(), columns: [spare; 64], has_repeats: false };
        let (mut placed, mut sets, mut rows) = (Vec::new(), Vec::new(), Vec::from_iter(parts.rows.iter().map(slots)));
        for (tracked, &first) in abstraction.tracked.iter().zip(&first_columns) {
            let token = |(column, field): (usize, &Field)| Placed {
                field: *field,
                column,
                spots: spots(tracked, field.most() as usize + 1),
            };
            match &parts.kinds[tracked.kind].source {
                Source::Pieces { fields, .. } => placed.extend((first..).zip(fields).map(token)),
                Source::Scalar { field, .. } => placed.push(token((first, field))),
                Source::Set { fields, .. } => {
                    let columns = first..first + tracked.count;
                    sets.push(Members { runs: runs(fields), columns, spots: spots(tracked, fields.len()) });
                }
                Source::Value { row, code } => {
                    rows[*row].columns[*code as usize] = (first as u8, u8::from(tracked.count > 1));
                    rows[*row].has_repeats |= tracked.count > 1;
                }
            }
        }
        rows.retain(|row| row.columns != [spare; 64]);
        Self { words, first_columns, placed, sets, rows }
    }

    pub fn columns(&self) -> usize {
        self.first_columns[self.first_columns.len() - 1] + 1
    }

    /// `states` are a block at most.
    pub fn read(&self, states: &[u64], columns: &mut [Column]) {
        let each_state = || states.chunks_exact(self.words).take(BLOCK).enumerate();
        if !(self.sets.is_empty() && self.rows.is_empty()) {
            columns.fill([0; BLOCK]);
        }
        for Placed { field, column, spots } in &self.placed {
            let most = field.most();
            for (spot, state) in columns[*column].iter_mut().zip(states.chunks_exact(self.words)) {
                *spot = spots[(state[field.word] >> field.shift & most) as usize];
            }
        }
        for set in &self.sets {
            for (position, state) in each_state() {
                let mut own = columns[set.columns.clone()].iter_mut();
                for (field, first) in &set.runs {
                    for (bit, column) in super::bits(field.get(state)).zip(&mut own) {
                        column[position] = set.spots[first + bit as usize];
                    }
                }
            }
        }
        for row in &self.rows {
            if row.has_repeats {
                for (position, state) in each_state() {
                    let mut next = row.columns;
                    for (spot, field) in (1..).zip(&row.fields) {
                        let (column, step) = &mut next[field.get(state) as usize % 64];
                        columns[usize::from(*column)][position] = spot;
                        *column += *step;
                    }
                }
                continue;
            }
            for (spot, field) in (1..).zip(&row.fields) {
                let most = field.most() & 63;
                for (position, state) in each_state() {
                    let (column, _) = row.columns[(state[field.word] >> field.shift & most) as usize % 64];
                    columns[usize::from(column)][position % BLOCK] = spot;
                }
            }
        }
    }
}

/// What is on no place that it can reach is gone.
fn spots(tracked: &Tracked, places: usize) -> Vec<Spot> {
    (0..places as Place).map(|place| tracked.spot(place)).map(|spot| if spot == NO_SPOT { 0 } else { spot }).collect()
}

fn runs(bits: &[Field]) -> Vec<(Field, usize)> {
    let (mut runs, mut first) = (Vec::new(), 0);
    for run in bits.chunk_by(|a, b| a.word == b.word) {
        runs.push((Field { bits: run.len() as u32, ..run[0] }, first));
        first += run.len();
    }
    runs
}
