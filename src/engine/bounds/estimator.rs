//! A heuristic made of tables.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::projection::Charging;
use super::reader::{BLOCK, Column, Reader};
use super::surplus::Surplus;
use super::table::{Table, UNREACHED};
use crate::engine::graph::{DEAD, Heuristic, Walker};

/// The bits after the point of a weight.
const FRACTION: u32 = 24;

pub(super) struct Estimator {
    pub reader: Arc<Reader>,
    pub terms: Vec<Term>,
    pub charging: Charging,
    /// What a sum is divided by.
    pub scale: u32,
    /// How many entries each placing has. A state's estimate is that of its nearest goal.
    pub goals: usize,
    pub surplus: Option<Surplus>,
    pub walker: Option<Walker>,
}

pub(super) struct Term {
    pub table: Table,
    /// Each is a column for each token of the table.
    pub lookups: Vec<SmallVec<[usize; 8]>>,
    /// In how many of the lookups each unit is. It is 1 if there are several goals.
    pub overlap: u32,
}

impl Term {
    #[inline]
    fn indices(&self, lookup: &[usize], columns: &[Column], count: usize) -> [u32; BLOCK] {
        let mut indices = [0; BLOCK];
        for (column, stride) in lookup.iter().zip(&self.table.strides) {
            for (index, spot) in indices[..count].iter_mut().zip(&columns[*column]) {
                *index += u32::from(*spot) * stride;
            }
        }
        indices
    }
}

impl Estimator {
    fn for_one_goal(&self, columns: &[Column], estimates: &mut [u32]) {
        let count = estimates.len();
        let (mut totals, mut greatest) = ([0; BLOCK], [0; BLOCK]);
        for term in &self.terms {
            // Rounding a weight down keeps the sum consistent.
            let weight = (1 << FRACTION) / (term.overlap * self.scale);
            let mut sums = [0; BLOCK];
            for lookup in &term.lookups {
                let indices = term.indices(lookup, columns, count);
                for ((index, sum), greatest) in indices[..count].iter().zip(&mut sums).zip(&mut greatest) {
                    let entry = term.table.entries[*index as usize];
                    *sum += u32::from(entry);
                    *greatest = entry.max(*greatest);
                }
            }
            for (total, sum) in totals[..count].iter_mut().zip(sums) {
                *total += u64::from(sum) * u64::from(weight);
            }
        }
        for ((estimate, total), greatest) in estimates.iter_mut().zip(totals).zip(greatest) {
            *estimate = match self.charging {
                _ if greatest == UNREACHED => DEAD,
                Charging::Shares => total.div_ceil(1 << FRACTION) as u32,
                Charging::Whole => greatest.into(),
            };
        }
    }

    fn for_several_goals(&self, columns: &[Column], estimates: &mut [u32]) {
        let mut lookups = SmallVec::<[(&[u16], [u32; BLOCK]); 8]>::new();
        for term in &self.terms {
            for lookup in &term.lookups {
                lookups.push((&term.table.entries, term.indices(lookup, columns, estimates.len())));
            }
        }
        let mut totals: SmallVec<[u16; 256]> = smallvec![0; self.goals];
        let totals = &mut totals[..];
        for (position, estimate) in estimates.iter_mut().enumerate() {
            totals.fill(0);
            for (entries, indices) in &lookups {
                let row = &entries[indices[position] as usize * self.goals..][..self.goals];
                match self.charging {
                    Charging::Shares => combine(totals, row, u16::saturating_add),
                    Charging::Whole => combine(totals, row, u16::max),
                }
            }
            *estimate = match totals.iter().copied().fold(UNREACHED, u16::min) {
                UNREACHED => DEAD,
                least => u32::from(least).div_ceil(self.scale),
            };
        }
    }
}

#[inline]
fn combine(totals: &mut [u16], row: &[u16], join: impl Fn(u16, u16) -> u16) {
    for (total, entry) in totals.iter_mut().zip(row) {
        *total = join(*total, *entry);
    }
}

impl Heuristic for Estimator {
    fn estimate(&self, states: &[u64], estimates: &mut Vec<u32>) {
        let known = estimates.len();
        estimates.resize(known + states.len() / self.reader.words, DEAD);
        if self.goals == 0 {
            return;
        }
        let mut columns: SmallVec<[Column; 18]> = smallvec![[0; BLOCK]; self.reader.columns()];
        for (block, own) in states.chunks(BLOCK * self.reader.words).zip(estimates[known..].chunks_mut(BLOCK)) {
            self.reader.read(block, &mut columns);
            if self.goals == 1 {
                self.for_one_goal(&columns, own)
            } else {
                self.for_several_goals(&columns, own)
            }
            if let Some(surplus) = &self.surplus {
                surplus.raise(&columns, own);
            }
        }
    }

    fn walker(&self) -> Option<Walker> {
        self.walker
    }
}
