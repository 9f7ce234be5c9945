//! Turns the evaluator's states into packed words, and back.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{GroupSlot, Puzzle, TileSlot, VarSlot};
use crate::language::eval::{ABSENT, Board, State, Value};

/// The values that are too large to keep inline. No output depends on their numbers, which depend on the threads.
#[derive(Default)]
pub(super) struct Interned {
    values: Interner<Value>,
    boards: Interner<Vec<(u32, i64)>>,
}

struct Interner<T>(RwLock<IndexSet<T, foldhash::fast::FixedState>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn number(&self, value: &T) -> u64 {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get_index_of(value);
        known.unwrap_or_else(|| self.0.write().unwrap_or_else(PoisonError::into_inner).insert_full(value.clone()).0)
            as u64
    }

    fn value(&self, number: u64) -> T {
        self.0.read().unwrap_or_else(PoisonError::into_inner)[number as usize].clone()
    }
}

impl Puzzle {
    /// The board, which a puzzle with pieces or written tiles has already built.
    fn built_board(&self) -> &Board {
        self.instance.board().expect("the layout was made from the board")
    }

    pub fn packed(&self, state: &State) -> Vec<u64> {
        let mut words = Vec::new();
        self.pack(state, &mut words);
        words
    }

    /// Adds the words of `state` to `states`.
    pub fn pack(&self, state: &State, states: &mut Vec<u64>) {
        let (layout, start) = (&self.layout, states.len());
        states.resize(start + layout.words, 0);
        let words = &mut states[start..];
        let mut cells: SmallVec<[u32; 16]> = SmallVec::from_slice(&state.pieces);
        layout.classes.iter().for_each(|class| cells[class.clone()].sort_unstable());
        for (slot, pieces) in layout.groups.iter().zip(&self.schema.groups) {
            let GroupSlot::Packed { bank, .. } = slot else { continue };
            let absent = self.built_board().frame.cells() as u32;
            cells[pieces.clone()]
                .iter()
                .enumerate()
                .for_each(|(index, cell)| bank.field(index).put(words, (*cell).min(absent).into()));
        }
        layout.budgets.iter().zip(&state.budgets).for_each(|(field, amount)| field.put(words, *amount as u64));
        for ((slot, domain), value) in layout.vars.iter().zip(&layout.domains).zip(&state.vars) {
            let code = |value: &Value| domain.code(value).expect("an assignment checks the domain");
            match slot {
                VarSlot::One(field) => field.put(words, code(value)),
                VarSlot::Set(bank) => value.items().for_each(|item| bank.field(code(&item) as usize).put(words, 1)),
                VarSlot::List(bank) => {
                    value.items().enumerate().for_each(|(index, item)| bank.field(index).put(words, code(&item)))
                }
                VarSlot::Interned(field) => field.put(words, self.interned.values.number(value)),
            }
        }
        match &layout.tiles {
            TileSlot::Drawn => {}
            TileSlot::Interned(field) => field.put(words, self.interned.boards.number(&state.tiles)),
            TileSlot::Packed { bank, domain, cells } => {
                let (board, mut written) = (self.built_board(), state.tiles.iter().peekable());
                for position in 0..bank.len {
                    let index = cells.as_ref().map_or(position, |cells| cells[position]);
                    let tile = written
                        .next_if(|entry| entry.0 as usize == index)
                        .map_or_else(|| board.tiles.get(index), |entry| entry.1);
                    bank.field(position).put(
                        words,
                        domain.code(&board.tile_value(tile)).expect("a board shows only tiles that it may"),
                    );
                }
                debug_assert!(written.next().is_none(), "only the cells found writable are written");
            }
        }
    }

    pub fn unpack(&self, words: &[u64]) -> State {
        let mut state = State::default();
        self.unpack_into(words, &mut state);
        state
    }

    pub fn unpack_into(&self, words: &[u64], state: &mut State) {
        let layout = &self.layout;
        state.pieces.clear();
        for slot in &layout.groups {
            match slot {
                GroupSlot::Fixed(cells) => state.pieces.extend_from_slice(cells),
                GroupSlot::Packed { bank, .. } => {
                    let absent = self.built_board().frame.cells() as u32;
                    let cells = (0..bank.len).map(|index| bank.field(index).get(words) as u32);
                    state.pieces.extend(cells.map(|cell| if cell == absent { ABSENT } else { cell }));
                }
            }
        }
        state.budgets.clear();
        state.budgets.extend(layout.budgets.iter().map(|field| field.get(words) as i64));
        state.vars.clear();
        state.vars.extend(layout.vars.iter().zip(&layout.domains).map(|(slot, domain)| match slot {
            VarSlot::One(field) => domain.value(field.get(words)),
            VarSlot::Set(bank) => {
                let codes = (0..bank.len).filter(|code| bank.field(*code).get(words) == 1);
                Value::Set(codes.map(|code| domain.value(code as u64)).collect::<Vec<Value>>().into())
            }
            VarSlot::List(bank) => {
                Value::list((0..bank.len).map(|index| domain.value(bank.field(index).get(words))).collect())
            }
            VarSlot::Interned(field) => self.interned.values.value(field.get(words)),
        }));
        state.tiles.clear();
        match &layout.tiles {
            TileSlot::Drawn => {}
            TileSlot::Interned(field) => state.tiles = self.interned.boards.value(field.get(words)),
            TileSlot::Packed { bank, domain, cells } => {
                let board = self.built_board();
                let index = |position: usize| cells.as_ref().map_or(position, |cells| cells[position]) as u32;
                let tiles = (0..bank.len).filter_map(|position| {
                    Some((index(position), domain.value(bank.field(position).get(words)).tile_code()?))
                });
                state.tiles.extend(tiles.filter(|(index, tile)| *tile != board.tiles.get(*index as usize)));
            }
        }
    }
}
