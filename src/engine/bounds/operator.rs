//! One way through a move or a goal, as what it asks of some tokens and what it does to them.

use smallvec::SmallVec;

use super::parts::{GONE, Parts, Place, Row, Source};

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

    pub fn writes_to<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a (Place, Content)> {
        self.writes.iter().filter(|(slot, _)| row.slots().contains(slot))
    }

    pub fn action(&self, parts: &Parts, kind: usize) -> Action {
        if let Source::Value { row, codes } = parts.kinds[kind].source {
            return self.action_on_values(parts.rows[row].slots(), codes);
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

    pub fn action_on_values(&self, row: std::ops::Range<Place>, codes: u64) -> Action {
        let mut action = Action::default();
        for (slot, values) in self.slots.iter().filter(|(slot, _)| row.contains(slot)) {
            if values & !codes == 0 {
                action.occupied.push(*slot);
            } else if values & codes == 0 {
                action.vacant.push(*slot);
            }
        }
        let is_own = |content: Content| matches!(content, Content::Code(code) if codes >> code & 1 == 1);
        let is_kept = |(slot, content): &(Place, Content)| is_own(*content) && action.occupied.contains(slot);
        let writes = || self.writes.iter().filter(|write| row.contains(&write.0) && !is_kept(write));
        let mut spelled_out = writes().filter(|write| is_own(write.1)).map(|write| write.0);
        for (slot, _) in writes().filter(|(slot, _)| !action.vacant.contains(slot)) {
            let copy = writes().find(|write| write.1 == Content::From(*slot)).map(|write| write.0);
            // Only a token that is surely there can be the one that is written out elsewhere.
            let to = copy.or_else(|| action.occupied.contains(slot).then(|| spelled_out.next())?);
            action.moves.push((*slot, to.unwrap_or(GONE)));
        }
        let is_duplicate = |(slot, content): &(Place, Content)| match content {
            Content::From(from) => !action.vacant.contains(from) && !action.moves.contains(&(*from, *slot)),
            Content::Code(_) => false,
        };
        action.creates = spelled_out.next().is_some() || writes().any(is_duplicate);
        action
    }

    /// Adds that the slot holds one of `values`. False if that cannot be.
    pub fn restrict(&mut self, slot: Place, values: u64) -> bool {
        let at = self.slots.partition_point(|own| own.0 < slot);
        if self.slots.get(at).is_none_or(|own| own.0 != slot) {
            self.slots.insert(at, (slot, values));
        }
        self.slots[at].1 &= values;
        self.slots[at].1 != 0
    }
}
