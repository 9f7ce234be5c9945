//! The start states as the choices that make them, which takes far less room than the states themselves.

use smallvec::SmallVec;

use super::{State, Value};

/// A column for each group, budget and var, in the order declared. Each multiplies or extends the states so far.
pub(crate) struct StartTable {
    columns: Vec<Column>,
    len: usize,
}

struct Column {
    choices: Choices,
    pairing: Pairing,
}

pub(super) enum Choices {
    /// For each of `count` choices, where the pieces of a group stand.
    Cells {
        cells: Vec<u32>,
        count: usize,
    },
    Amounts(Vec<i64>),
    /// A list.
    Values(Value),
}

/// Which of the states so far gets which choice.
pub(super) enum Pairing {
    /// Each gets every one.
    Every,
    /// Each gets one of its own.
    Own,
    /// For each choice, the position of its state.
    Listed(Vec<u32>),
}

impl Choices {
    fn len(&self) -> usize {
        match self {
            Self::Cells { count, .. } => *count,
            Self::Amounts(amounts) => amounts.len(),
            Self::Values(values) => values.len(),
        }
    }

    fn add_to(&self, choice: usize, state: &mut State) {
        match self {
            Self::Cells { cells, count } => state.pieces.extend_from_slice(row(cells, *count, choice)),
            Self::Amounts(amounts) => state.budgets.push(amounts[choice]),
            Self::Values(values) => state.vars.extend(values.item(choice)),
        }
    }
}

fn row(cells: &[u32], rows: usize, row: usize) -> &[u32] {
    let width = cells.len() / rows;
    &cells[row * width..][..width]
}

impl StartTable {
    /// It has one state, with nothing in it.
    pub(super) fn new() -> Self {
        Self { columns: Vec::new(), len: 1 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn push(&mut self, pairing: Pairing, choices: Choices) {
        self.len = if let Pairing::Every = pairing { self.len * choices.len() } else { choices.len() };
        self.columns.push(Column { choices, pairing });
    }

    /// Makes `state` the one at `position`.
    pub(super) fn load(&self, mut position: usize, state: &mut State) {
        let mut chosen: SmallVec<[usize; 8]> = SmallVec::new();
        for Column { choices, pairing } in self.columns.iter().rev() {
            let (earlier, choice) = match pairing {
                Pairing::Every => (position / choices.len(), position % choices.len()),
                Pairing::Own => (position, position),
                Pairing::Listed(states) => (states[position] as usize, position),
            };
            chosen.push(choice);
            position = earlier;
        }
        state.pieces.clear();
        state.budgets.clear();
        state.vars.clear();
        state.tiles.clear();
        for (column, choice) in self.columns.iter().zip(chosen.into_iter().rev()) {
            column.choices.add_to(choice, state);
        }
    }

    /// Everywhere that the pieces of a group may stand at first.
    pub fn placements(&self, group: usize) -> impl Iterator<Item = &[u32]> {
        let mut groups = self.columns.iter().filter_map(|column| match &column.choices {
            Choices::Cells { cells, count } => Some((cells, *count)),
            Choices::Amounts(_) | Choices::Values(_) => None,
        });
        let (cells, count) = groups.nth(group).expect("each group has a column");
        (0..count).map(move |choice| row(cells, count, choice))
    }

    /// Every value that a var may have at first.
    pub fn values(&self, var: usize) -> impl Iterator<Item = Value> {
        let mut vars = self.columns.iter().filter_map(|column| match &column.choices {
            Choices::Values(values) => Some(values),
            Choices::Cells { .. } | Choices::Amounts(_) => None,
        });
        vars.nth(var).expect("each var has a column").items()
    }
}
