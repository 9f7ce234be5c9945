//! Puts each part of a state where the layout says, and reads it back.

use smallvec::SmallVec;

use super::interner::Interner;
use super::{Bank, GroupSlot, Layout, TileSlot, VarSlot};
use crate::language::board::Board;
use crate::language::eval::{ABSENT, Instance, Schema, State, Value, VarDomain};

pub(super) struct Packer {
    pub layout: Layout,
    vars: Vec<VarDomain>,
    /// The values and boards that are too large to keep inline.
    values: Interner<Value>,
    boards: Interner<Vec<(u32, i64)>>,
}

fn built_board(instance: &Instance) -> &Board {
    instance.board().expect("a layout with pieces or tiles was made from the board")
}

/// The cell whose tile is at `position` of a bank that holds only `cells`, or else all.
fn cell_at(cells: Option<&[usize]>, position: usize) -> usize {
    cells.map_or(position, |cells| cells[position])
}

fn read_all(bank: Bank, words: &[u64]) -> impl Iterator<Item = u64> {
    (0..bank.len).map(move |index| bank.field(index).get(words))
}

impl Packer {
    pub fn new(layout: Layout, schema: &Schema) -> Self {
        Self { layout, vars: schema.vars.clone(), values: Interner::default(), boards: Interner::default() }
    }

    pub fn interned(&self) -> usize {
        self.values.len() + self.boards.len()
    }

    /// Adds the words of `state` to `states`.
    pub fn pack(&self, instance: &Instance, state: &State, states: &mut Vec<u64>) {
        let start = states.len();
        states.resize(start + self.layout.words, 0);
        let words = &mut states[start..];
        self.pack_pieces(instance, &state.pieces, words);
        for (field, amount) in self.layout.budgets.iter().zip(&state.budgets) {
            field.put(words, *amount as u64);
        }
        self.pack_vars(&state.vars, words);
        self.pack_tiles(instance, state, words);
    }

    fn pack_pieces(&self, instance: &Instance, pieces: &[u32], words: &mut [u64]) {
        let mut sorted: SmallVec<[u32; 16]> = SmallVec::from_slice(pieces);
        for class in &self.layout.classes {
            sorted[class.clone()].sort_unstable();
        }
        let mut first = 0;
        for slot in &self.layout.groups {
            match slot {
                GroupSlot::Fixed(cells) => first += cells.len(),
                GroupSlot::Packed { bank, .. } => {
                    let absent = built_board(instance).frame.cells() as u32;
                    for (index, cell) in sorted[first..][..bank.len].iter().enumerate() {
                        bank.field(index).put(words, (*cell).min(absent).into());
                    }
                    first += bank.len;
                }
            }
        }
    }

    fn pack_vars(&self, vars: &[Value], words: &mut [u64]) {
        for (var, (slot, value)) in self.layout.vars.iter().zip(vars).enumerate() {
            let code = |value: &Value| self.layout.domains[var].code(value).expect("an assignment checks the domain");
            match slot {
                VarSlot::One(field) => field.put(words, code(value)),
                VarSlot::Set(bank) => {
                    for item in value.items() {
                        bank.field(code(&item) as usize).put(words, 1);
                    }
                }
                VarSlot::List(list) => list.pack(&self.vars[var], 0, 0, value, words),
                VarSlot::Interned(field) => field.put(words, self.values.number(value)),
            }
        }
    }

    fn pack_tiles(&self, instance: &Instance, state: &State, words: &mut [u64]) {
        match &self.layout.tiles {
            TileSlot::Drawn => {}
            TileSlot::Interned(field) => field.put(words, self.boards.number(&state.tiles)),
            TileSlot::Packed { bank, domain, cells } => {
                let board = built_board(instance);
                let mut written = state.tiles.iter().peekable();
                for position in 0..bank.len {
                    let cell = cell_at(cells.as_deref(), position);
                    let tile = match written.next_if(|(at, _)| *at as usize == cell) {
                        Some((_, tile)) => *tile,
                        None => board.tiles.get(cell),
                    };
                    let code = domain.code(&board.tile_value(tile)).expect("a board shows only tiles that it may");
                    bank.field(position).put(words, code);
                }
                debug_assert!(written.next().is_none(), "only the cells found writable are written");
            }
        }
    }

    pub fn unpack(&self, instance: &Instance, words: &[u64], state: &mut State) {
        self.unpack_pieces(instance, words, state);
        state.budgets.clear();
        state.budgets.extend(self.layout.budgets.iter().map(|field| field.get(words) as i64));
        self.unpack_vars(words, state);
        self.unpack_tiles(instance, words, state);
    }

    fn unpack_pieces(&self, instance: &Instance, words: &[u64], state: &mut State) {
        state.pieces.clear();
        for slot in &self.layout.groups {
            match slot {
                GroupSlot::Fixed(cells) => state.pieces.extend_from_slice(cells),
                GroupSlot::Packed { bank, .. } => {
                    let absent = built_board(instance).frame.cells() as u64;
                    let cells = read_all(*bank, words).map(|cell| if cell == absent { ABSENT } else { cell as u32 });
                    state.pieces.extend(cells);
                }
            }
        }
    }

    fn unpack_vars(&self, words: &[u64], state: &mut State) {
        state.vars.clear();
        for (var, (slot, domain)) in self.layout.vars.iter().zip(&self.layout.domains).enumerate() {
            state.vars.push(match slot {
                VarSlot::One(field) => domain.value(field.get(words)),
                VarSlot::Set(bank) => {
                    let members = (0..).zip(read_all(*bank, words)).filter(|(_, bit)| *bit == 1);
                    Value::sorted_set(members.map(|(code, _)| domain.value(code)).collect())
                }
                VarSlot::List(list) => list.unpack(&self.vars[var], 0, 0, words),
                VarSlot::Interned(field) => self.values.value(field.get(words)),
            });
        }
    }

    fn unpack_tiles(&self, instance: &Instance, words: &[u64], state: &mut State) {
        state.tiles.clear();
        match &self.layout.tiles {
            TileSlot::Drawn => {}
            TileSlot::Interned(field) => state.tiles = self.boards.value(field.get(words)),
            TileSlot::Packed { bank, domain, cells } => {
                let board = built_board(instance);
                for (position, code) in read_all(*bank, words).enumerate() {
                    let cell = cell_at(cells.as_deref(), position);
                    if let Some(tile) = domain.value(code).tile_code().filter(|tile| *tile != board.tiles.get(cell)) {
                        state.tiles.push((cell as u32, tile));
                    }
                }
            }
        }
    }
}
