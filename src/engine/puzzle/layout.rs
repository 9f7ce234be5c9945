//! Where each part of a state lies in its packed words.

use super::narrowing::Changeable;
use crate::diagnostic::{Result, Span};
use crate::language::eval::{ABSENT, Domain, Instance, Schema, StartTable, Value, VarDomain};

/// Some bits of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    /// The greatest value that it can hold.
    pub fn most(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits).unwrap_or(0)
    }

    pub fn mask(self) -> u64 {
        self.most() << self.shift
    }

    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.most()
    }

    /// The field must hold 0.
    pub fn put(self, state: &mut [u64], value: u64) {
        state[self.word] |= value << self.shift;
    }
}

/// Fields of one size, side by side. If they need several words, they start at the bottom of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bank {
    pub first: Field,
    pub len: usize,
    pub per_word: usize,
}

impl Bank {
    pub fn field(self, index: usize) -> Field {
        let (word, place) =
            if index < self.per_word { (0, index) } else { (index / self.per_word, index % self.per_word) };
        Field {
            word: self.first.word + word,
            shift: self.first.shift + place as u32 * self.first.bits,
            bits: self.first.bits,
        }
    }

    pub fn fields(self) -> Vec<Field> {
        (0..self.len).map(|index| self.field(index)).collect()
    }

    pub fn words(self) -> usize {
        self.len.div_ceil(self.per_word)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GroupSlot {
    /// No move changes these pieces, and they are the same in every start.
    Fixed(Vec<u32>),
    /// Each piece's cell. If `may_be_absent`, the number of cells stands for none.
    Packed { bank: Bank, may_be_absent: bool },
}

/// Values are kept as their codes in the var's domain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum VarSlot {
    One(Field),
    /// A bit for each value of the domain.
    Set(Bank),
    List(ListSlot),
    /// A number given to each value when it is first met, for values too large to keep inline.
    Interned(Field),
}

/// A list, perhaps of further lists, with room for the longest. What stands at `index` of the list at `position` of one
/// level is at `position * most + index` of the next. The fields of what is absent hold 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListSlot {
    /// For each level, outermost first, by how much each list is longer than the least. It has no bits if that is fixed.
    pub lengths: Vec<Bank>,
    /// The codes of the innermost elements. If those are sets, a bank for each word of their bits.
    pub leaves: Vec<Bank>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TileSlot {
    /// No move writes to the board.
    Drawn,
    /// Tiles as their codes in `domain`: those of the ascending `cells` that can be written, or else of all.
    Packed {
        bank: Bank,
        domain: Domain,
        cells: Option<Vec<usize>>,
    },
    Interned(Field),
}

impl GroupSlot {
    pub(super) fn fields(&self) -> Vec<Field> {
        if let Self::Packed { bank, .. } = self { bank.fields() } else { Vec::new() }
    }
}

impl VarSlot {
    pub(super) fn fields(&self) -> Vec<Field> {
        match self {
            Self::One(field) | Self::Interned(field) => vec![*field],
            Self::Set(bank) => bank.fields(),
            Self::List(list) => list.lengths.iter().chain(&list.leaves).flat_map(|bank| bank.fields()).collect(),
        }
    }
}

impl TileSlot {
    pub(super) fn fields(&self) -> Vec<Field> {
        match self {
            Self::Drawn => Vec::new(),
            Self::Packed { bank, .. } => bank.fields(),
            Self::Interned(field) => vec![*field],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub words: usize,
    /// How many low bits of a state are used.
    pub bits: u32,
    pub groups: Vec<GroupSlot>,
    pub budgets: Vec<Field>,
    pub vars: Vec<VarSlot>,
    /// For each var, the values that its codes number. A set of cells leaves out those that it can never hold.
    pub domains: Vec<Domain>,
    pub tiles: TileSlot,
    /// The runs of interchangeable pieces, which are kept sorted.
    pub classes: Vec<std::ops::Range<usize>>,
}

/// A set, list or board of more words than this is interned.
const INLINE_WORDS: u64 = 64;
const INTERNED_BITS: u32 = 32;

/// The positions of the bits that are set, ascending.
#[inline]
pub(crate) fn bits(word: u64) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(u64::trailing_zeros)
}

fn bits_for(count: u64) -> u32 {
    64 - count.saturating_sub(1).leading_zeros()
}

/// For each word, how many of its bits are taken.
struct Words(Vec<u32>);

impl Words {
    fn field(&mut self, bits: u32) -> Field {
        if bits == 0 {
            return Field { word: 0, shift: 0, bits };
        }
        let word = self.0.iter().position(|taken| taken + bits <= 64).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] += bits;
        Field { word, shift: self.0[word] - bits, bits }
    }

    fn bank(&mut self, len: usize, bits: u32) -> Bank {
        if len * bits as usize <= 64 {
            return Bank { first: Field { bits, ..self.field(len as u32 * bits) }, len, per_word: len.max(1) };
        }
        self.0.pop_if(|taken| *taken == 0);
        let bank = Bank { first: Field { word: self.0.len(), shift: 0, bits }, len, per_word: (64 / bits) as usize };
        self.0.extend((0..bank.words()).map(|word| bank.per_word.min(len - word * bank.per_word) as u32 * bits));
        bank
    }

    fn inline_bank(&mut self, len: u64, bits: u32) -> Option<Bank> {
        (len.saturating_mul(bits.into()) <= 64 * INLINE_WORDS).then(|| self.bank(len as usize, bits))
    }

    /// `None` if it is too large to keep inline.
    fn list(&mut self, domain: &VarDomain) -> Option<ListSlot> {
        let mut count: u64 = 1;
        let mut banks = Vec::new();
        for lengths in &domain.lists {
            banks.push((count, bits_for((lengths.most - lengths.least) as u64 + 1)));
            count = count.checked_mul(lengths.most as u64).filter(|count| *count <= 64 * INLINE_WORDS)?;
        }
        let elements = domain.elements.len();
        if !domain.is_set {
            banks.push((count, bits_for(elements)));
        } else if elements <= 64 * INLINE_WORDS {
            banks.extend((0..elements.max(1)).step_by(64).map(|first| (count, (elements - first).min(64) as u32)));
        } else {
            return None;
        }
        if banks.iter().map(|(count, bits)| count * u64::from(*bits)).sum::<u64>() > 64 * INLINE_WORDS {
            return None;
        }
        let mut lengths: Vec<Bank> = banks.into_iter().map(|(count, bits)| self.bank(count as usize, bits)).collect();
        Some(ListSlot { leaves: lengths.split_off(domain.lists.len()), lengths })
    }
}

impl Layout {
    /// Budgets that may be pruned come lowest, where the stores look for them. Pieces come highest, so that states that
    /// are near on the board are near in memory. `starts` are from before the `start` blocks, which count as moves.
    pub fn new(instance: &Instance, schema: &Schema, starts: &StartTable, objections: &[Option<Span>]) -> Result<Self> {
        let effects = &instance.program.effects;
        let mut words = Words(vec![0]);
        let mut budgets = vec![words.field(0); schema.caps.len()];
        let mut order: Vec<usize> = (0..budgets.len()).collect();
        order.sort_by_key(|budget| objections[*budget].is_some());
        for budget in order {
            budgets[budget] = words.field(bits_for(schema.caps[budget] as u64 + 1));
        }

        let changeable = Changeable::new(instance);
        let domains: Vec<Domain> = changeable
            .added
            .into_iter()
            .enumerate()
            .map(|(var, added)| narrowed(&schema.vars[var].elements, added, var, starts))
            .collect();
        let vars = schema.vars.iter().zip(&domains).map(|(domain, elements)| {
            match (&domain.lists[..], domain.is_set) {
                ([], false) => Some(VarSlot::One(words.field(bits_for(elements.len())))),
                ([], true) => words.inline_bank(elements.len(), 1).map(VarSlot::Set),
                _ => words.list(domain).map(VarSlot::List),
            }
            .unwrap_or_else(|| VarSlot::Interned(words.field(INTERNED_BITS)))
        });
        let vars = vars.collect();
        let tiles = if effects.writes_board {
            Self::tile_slot(instance, changeable.written, &mut words)?
        } else {
            TileSlot::Drawn
        };

        let mut groups = Vec::new();
        for (group, pieces) in schema.groups.iter().enumerate() {
            let cells = || starts.placements(group);
            let may_be_absent = effects.removed[group] || cells().flatten().any(|cell| *cell == ABSENT);
            let bits = bits_for(instance.board()?.frame.cells() as u64 + u64::from(may_be_absent));
            groups.push(match cells().next() {
                Some(first) if !effects.moved[group] && !may_be_absent && cells().all(|other| other == first) => {
                    GroupSlot::Fixed(first.to_vec())
                }
                _ => GroupSlot::Packed { bank: words.bank(pieces.len(), bits), may_be_absent },
            });
        }
        let classes = schema.classes().into_iter().filter(|class| class.len() > 1).collect();
        let bits = 64 * (words.0.len() as u32 - 1) + words.0[words.0.len() - 1];
        Ok(Self { words: words.0.len(), bits, groups, budgets, vars, domains, tiles, classes })
    }

    fn tile_slot(instance: &Instance, written: Option<Vec<usize>>, words: &mut Words) -> Result<TileSlot> {
        let board = instance.board()?;
        let bits = bits_for(board.allowed.len());
        let cells =
            written.filter(|cells| !cells.is_empty() && is_worth_narrowing(cells.len(), board.frame.cells(), bits));
        let domain = match board.allowed.ranges() {
            [(low, high)] if board.numbers => Some(Domain::Ints(*low, *high)),
            _ => (board.allowed.len() <= 1 << 20)
                .then(|| Domain::Values(board.allowed.iter().map(|code| board.tile_value(code)).collect())),
        };
        let count = cells.as_ref().map_or(board.frame.cells(), Vec::len) as u64;
        let packed =
            domain.and_then(|domain| Some(TileSlot::Packed { bank: words.inline_bank(count, bits)?, domain, cells }));
        Ok(packed.unwrap_or_else(|| TileSlot::Interned(words.field(INTERNED_BITS))))
    }
}

/// Leaving out cells costs a lookup at each use, which is not worth it for a few bits.
fn is_worth_narrowing(kept: usize, all: usize, bits: u32) -> bool {
    all * bits as usize > 24 && kept * 8 < all * 7
}

/// The domain of a var, without the cells that no start has in it and no move can add.
fn narrowed(elements: &Domain, added: Option<Vec<usize>>, var: usize, starts: &StartTable) -> Domain {
    let (Domain::Cells(frame), Some(added)) = (elements, added) else { return elements.clone() };
    let cells = added
        .into_iter()
        .map(|index| Value::Cell(frame.point(index)))
        .chain(starts.values(var).flat_map(|cells| cells.items()));
    let cells = Value::set(cells.collect());
    if is_worth_narrowing(cells.len(), frame.cells(), 1) { Domain::of(&cells) } else { elements.clone() }
}
