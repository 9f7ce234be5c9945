//! Batches among the ints or the letters that a `repeat` reads, as where each tube of a puzzle is a word.

use super::examples::Example;
use super::learn::batch_size;
use super::traits::{Holding, Slot, deal_batches};
use crate::language::board::IntervalSet;
use crate::tools::generate::block::{DatumId, Outline};
use crate::tools::generate::draft::{Datum, Draft};
use crate::tools::generate::random::Random;
use crate::tools::generate::sketch::{CaseSketch, Given};

/// Fewer may be as many each by chance.
const LEAST_BATCHES: usize = 3;

#[derive(Clone)]
pub(super) struct RepeatBatch {
    item: usize,
    size: usize,
    /// Ints count up from this.
    least: i64,
}

impl RepeatBatch {
    pub fn learn(examples: &[Example], outline: &Outline<'_>) -> Vec<Self> {
        let is_repeated = |item: &usize| (0..*item).any(|outer| outline.is_within(*item, outer));
        let is_open = |item: &usize| outline.items[*item].fix.is_none() && !outline.items[*item].role.is_size();
        let batch = |item: usize| {
            let lists = || examples.iter().map(|example| example.columns[item].clone());
            Some(Self { item, size: batch_size(lists(), LEAST_BATCHES)?, least: lists().flatten().min()? })
        };
        (0..outline.items.len()).filter(is_repeated).filter(is_open).filter_map(batch).collect()
    }

    /// Says whether it changed anything, or `None` if it cannot be done. A fresh draft is dealt anew.
    pub fn mend(
        &self,
        draft: &mut Draft,
        sketch: Option<&CaseSketch>,
        is_fresh: bool,
        random: &mut Random,
    ) -> Option<bool> {
        let ids: Vec<DatumId> =
            (0..draft.columns[self.item].len()).map(|nth| DatumId { item: self.item, nth }).collect();
        let mut slots = Vec::new();
        let mut letters = None;
        for &id in &ids {
            match draft.get(id) {
                Datum::Grid(text) => {
                    slots.extend(text.tiles.iter().enumerate().map(|(at, tile)| Slot::of_cell(text, at, Some(*tile))));
                    letters = Some(&text.palette.allowed);
                }
                datum => {
                    let is_given = sketch.is_some_and(|sketch| matches!(sketch.get(id), Given::Value(_)));
                    slots.push(Slot {
                        value: datum.int(),
                        holding: if is_given { Holding::Fixed } else { Holding::Loose },
                    });
                }
            }
        }
        let batches = slots.len() / self.size;
        let names = letters
            .cloned()
            .unwrap_or_else(|| IntervalSet::range(self.least, self.least.saturating_add(batches as i64 - 1)));
        let old: Vec<Option<i64>> = slots.iter().map(|slot| slot.value).collect();
        for slot in slots.iter_mut().filter(|slot| is_fresh && slot.holding != Holding::Fixed) {
            slot.value = None;
        }
        deal_batches(&mut slots, &names, self.size, batches, random).then_some(())?;
        let dealt: Vec<i64> = slots.iter().map(|slot| slot.value).collect::<Option<_>>()?;
        let mut values = dealt.iter().copied();
        for id in ids {
            match draft.grid_mut(id) {
                Some(text) => text.tiles = values.by_ref().take(text.tiles.len()).collect(),
                None => draft.set(id, Datum::Int(values.next()?)),
            }
        }
        Some(old.into_iter().ne(dealt.into_iter().map(Some)))
    }
}
