//! Finds the tracked tokens in packed states.

use super::abstraction::{Abstraction, NO_SPOT, Spot, Tracked};
use super::bits;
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

struct Slots {
    fields: Vec<Field>,
    /// By code: its first column, and 1 if it has more.
    columns: [(u8, u8); 64],
    /// By slot and code.
    spots: Vec<[Spot; 64]>,
    has_repeats: bool,
}

impl Reader {
    pub fn new(parts: &Parts, abstraction: &Abstraction, words: usize) -> Self {
        let mut first_columns = vec![0];
        for tracked in &abstraction.tracked {
            first_columns.push(first_columns[first_columns.len() - 1] + tracked.count);
        }
        let spare = (first_columns[abstraction.tracked.len()] as u8, 0);
        let slots = |row: &Row| Slots {
            fields: row.fields.clone(),
            columns: [spare; 64],
            spots: vec![[0; 64]; row.fields.len()],
            has_repeats: false,
        };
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
                Source::Value { row, codes } => {
                    let by_slot = spots(tracked, parts.rows[*row].slots().end as usize);
                    for code in bits(*codes).map(|code| code as usize) {
                        rows[*row].columns[code] = (first as u8, u8::from(tracked.count > 1));
                        for (own, slot) in rows[*row].spots.iter_mut().zip(parts.rows[*row].slots()) {
                            own[code] = by_slot[slot as usize];
                        }
                    }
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
                    for (bit, column) in bits(field.get(state)).zip(&mut own) {
                        column[position] = set.spots[first + bit as usize];
                    }
                }
            }
        }
        for row in &self.rows {
            if row.has_repeats { row.read_in_turn(each_state(), columns) } else { row.read(each_state(), columns) }
        }
    }
}

impl Slots {
    fn read<'a>(&self, states: impl Iterator<Item = (usize, &'a [u64])> + Clone, columns: &mut [Column]) {
        for (field, spots) in self.fields.iter().zip(&self.spots) {
            let most = field.most();
            for (position, state) in states.clone() {
                let code = (state[field.word] >> field.shift & most) as usize % 64;
                columns[usize::from(self.columns[code].0)][position % BLOCK] = spots[code];
            }
        }
    }

    /// Each token of a kind takes the next of its columns.
    fn read_in_turn<'a>(&self, states: impl Iterator<Item = (usize, &'a [u64])>, columns: &mut [Column]) {
        for (position, state) in states {
            let mut taken = [0; 256];
            for (field, spots) in self.fields.iter().zip(&self.spots) {
                let code = field.get(state) as usize % 64;
                let (first, step) = self.columns[code];
                columns[usize::from(first + taken[usize::from(first)])][position] = spots[code];
                taken[usize::from(first)] += step;
            }
        }
    }
}

/// What is on no place that it can reach is gone.
fn spots(tracked: &Tracked, places: usize) -> Vec<Spot> {
    (0..places as Place).map(|place| tracked.spot(place)).map(|spot| if spot == NO_SPOT { 0 } else { spot }).collect()
}

fn runs(fields: &[Field]) -> Vec<(Field, usize)> {
    let (mut runs, mut first) = (Vec::new(), 0);
    for run in fields.chunk_by(|a, b| a.word == b.word) {
        runs.push((Field { bits: run.len() as u32, ..run[0] }, first));
        first += run.len();
    }
    runs
}
