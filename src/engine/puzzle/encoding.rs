//! Turns the evaluator's states into words, and back. States that differ only in the order of interchangeable pieces
//! get the same words.

use std::ops::Range;

use super::interner::Interner;
use super::packing::Packer;
use super::{Layout, Puzzle};
use crate::diagnostic::Result;
use crate::language::eval::{DeclaredStarts, Instance, Schema, State};

pub(super) enum Encoding {
    Packed(Box<Packer>),
    Numbered { states: Interner<State>, interchangeable: Vec<Range<usize>> },
}

impl Encoding {
    pub fn packed(layout: Layout, schema: &Schema) -> Self {
        Self::Packed(Packer::new(layout, schema).into())
    }

    pub fn numbered(schema: &Schema) -> Self {
        Self::Numbered { states: Interner::default(), interchangeable: schema.classes() }
    }

    /// In order, perhaps with repeats.
    pub fn encode_starts(&self, instance: &Instance, declared: &DeclaredStarts<'_>) -> Result<Vec<u64>> {
        let mut starts = Vec::new();
        declared.for_each(|state| {
            let known = starts.len();
            self.encode(instance, state, &mut starts);
            let words = starts.len() - known;
            instance.meter.grow(&mut starts, words)
        })?;
        Ok(starts)
    }

    fn encode(&self, instance: &Instance, state: &State, states: &mut Vec<u64>) {
        match self {
            Self::Packed(packer) => packer.pack(instance, state, states),
            Self::Numbered { states: numbers, interchangeable } => {
                let mut sorted = state.clone();
                for pieces in interchangeable {
                    sorted.pieces[pieces.clone()].sort_unstable();
                }
                states.push(numbers.number(&sorted));
            }
        }
    }
}

impl Puzzle {
    /// `None` if states are numbered.
    pub fn layout(&self) -> Option<&Layout> {
        match &self.encoding {
            Encoding::Packed(packer) => Some(&packer.layout),
            Encoding::Numbered { .. } => None,
        }
    }

    /// How many values, boards or states it holds on to, so that their numbers keep their meaning.
    pub fn interned(&self) -> usize {
        match &self.encoding {
            Encoding::Packed(packer) => packer.interned(),
            Encoding::Numbered { states, .. } => states.len(),
        }
    }

    /// Adds the words of `state` to `states`.
    pub fn encode(&self, state: &State, states: &mut Vec<u64>) {
        self.encoding.encode(&self.instance, state, states);
    }

    pub fn decode(&self, words: &[u64]) -> State {
        let mut state = State::default();
        self.decode_into(words, &mut state);
        state
    }

    pub fn decode_into(&self, words: &[u64], state: &mut State) {
        match &self.encoding {
            Encoding::Packed(packer) => packer.unpack(&self.instance, words, state),
            Encoding::Numbered { states, .. } => *state = states.value(words[0]),
        }
    }
}
