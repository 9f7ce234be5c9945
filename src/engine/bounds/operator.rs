//! One way through a move or a goal, as what it asks of some tokens and what it does to them.

use smallvec::SmallVec;

use super::parts::{GONE, Parts, Place, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Token {
    pub kind: usize,
    pub from: Place,
    pub to: Place,
}

/// What a slot holds after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    /// Whatever that slot of the same row held before.
    From(Place),
    Code(u32),
}

/// It may hold in more states than its code does, but never in fewer. All its lists are ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Operator {
    /// The tokens that must be there, other than the values of rows.
    pub tokens: Vec<Token>,
    /// Places, each with the kinds that are not on it.
    pub vacancies: Vec<(Place, u64)>,
    /// The sets that gain more members than they lose.
    pub grown: u64,
    /// Slots, each with the values that it may hold.
    pub slots: Vec<(Place, u64)>,
    pub writes: Vec<(Place, Content)>,
}

/// An operator as one kind sees it. A token on a place that it does not name stays there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Action {
    /// Some token is on each.
    pub occupied: SmallVec<[Place; 2]>,
    pub vacant: SmallVec<[Place; 4]>,
    /// A token on the first goes to the second.
    pub moves: SmallVec<[(Place, Place); 2]>,
    /// Whether a token may come from nowhere.
    pub creates: bool,
}

impl Operator {
    pub fn changes_nothing(&self) -> bool {
        self.writes.is_empty() && self.grown == 0 && self.tokens.iter().all(|token| token.from == token.to)
    }

    pub fn action(&self, parts: &Parts, kind: usize) -> Action {
        if let Source::Value { row, code } = parts.kinds[kind].source {
            return self.action_on_value(parts.rows[row].slots(), code);
        }
        let own = || self.tokens.iter().filter(|token| token.kind == kind);
        let vacancies = self.vacancies.iter().filter(|(_, kinds)| kinds >> kind & 1 == 1);
        Action {
            occupied: own().map(|token| token.from).collect(),
            vacant: vacancies.map(|(place, _)| *place).collect(),
            moves: own().filter(|token| token.from != token.to).map(|token| (token.from, token.to)).collect(),
            creates: self.grown >> kind & 1 == 1,
        }
    }

    fn action_on_value(&self, row: std::ops::Range<Place>, code: u32) -> Action {
        let mut action = Action::default();
        for (slot, values) in self.slots.iter().filter(|(slot, _)| row.contains(slot)) {
            if *values == 1 << code {
                action.occupied.push(*slot);
            } else if values >> code & 1 == 0 {
                action.vacant.push(*slot);
            }
        }
        let writes = || self.writes.iter().filter(|(slot, _)| row.contains(slot));
        let given = |wanted: Content| writes().filter(move |write| write.1 == wanted).map(|write| write.0);
        let mut spelled_out = given(Content::Code(code));
        for (slot, _) in writes().filter(|(slot, _)| !action.vacant.contains(slot)) {
            // Only a token that is surely there can be the one that is written out elsewhere.
            let to =
                if action.occupied.contains(slot) { spelled_out.next() } else { given(Content::From(*slot)).next() };
            if to != Some(*slot) {
                action.moves.push((*slot, to.unwrap_or(GONE)));
            }
        }
        let is_copy = |(slot, content): &(Place, Content)| match content {
            Content::From(from) => !action.vacant.contains(from) && !action.moves.contains(&(*from, *slot)),
            Content::Code(_) => false,
        };
        action.creates = spelled_out.next().is_some() || writes().any(is_copy);
        action
    }
}
