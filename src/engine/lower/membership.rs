//! Finds a value in a collection that is known, or picked from known ones. The work of compiling that goes with the
//! size of the collections, and not with the number of values that might be sought.

use super::Lowering;
use super::coded::{Coded, MOST_CODES, Needed};
use super::ir::{Id, Interval, KeySets, Table, Wanted, ZERO};
use super::symbol::{Pick, Symbol, SymbolicCell};
use super::tabulate::MOST_ELEMENTS;
use crate::language::board::CellSet;
use crate::language::eval::Value;

/// The items of some collections, one after another, of which `index - first` picks one.
struct Candidates<'a> {
    index: Id,
    first: i64,
    lengths: Vec<usize>,
    items: &'a [Value],
}

impl Lowering<'_> {
    /// Whether `sought` is one of `values`, and the first position at which it is.
    pub(super) fn position_among(&mut self, values: &[Value], sought: &Symbol) -> Option<(Id, Id)> {
        let candidates = Candidates { index: ZERO, first: 0, lengths: vec![values.len()], items: values };
        let number = self.find(&candidates, sought, Wanted::Number)?;
        Some((self.ir.less(0, number), self.ir.subtract(number, 1)))
    }

    /// `sought in collection`, where that is tabled.
    pub(super) fn is_member(&mut self, collection: &Symbol, sought: &Symbol) -> Option<Id> {
        self.find_in_tabled(collection, sought, Wanted::Membership)
    }

    /// The same, with its position among the items of all the collections that there might be, one after another.
    pub(super) fn position_in_tabled(&mut self, collection: &Symbol, sought: &Symbol) -> Option<(Id, Id)> {
        let number = self.find_in_tabled(collection, sought, Wanted::Number)?;
        Some((self.ir.less(0, number), self.ir.subtract(number, 1)))
    }

    fn find_in_tabled(&mut self, collection: &Symbol, sought: &Symbol, wanted: Wanted) -> Option<Id> {
        let Pick { index, first, options } = &self.enumerated(collection)?;
        let lengths: Vec<usize> = options.iter().map(|option| option.as_ref().map_or(0, Value::len)).collect();
        if lengths.iter().fold(0, |sum: usize, length| sum.saturating_add(*length)) > MOST_ELEMENTS {
            return None;
        }
        let items: Vec<Value> = options.iter().flatten().flat_map(Value::items).collect();
        self.find(&Candidates { index: *index, first: *first, lengths, items: &items }, sought, wanted)
    }

    fn find(&mut self, candidates: &Candidates<'_>, sought: &Symbol, wanted: Wanted) -> Option<Id> {
        let Coded { coding, code, fits } = self.coded(sought, Needed::Among(candidates.items))?;
        if coding.count() > MOST_CODES || candidates.lengths.is_empty() {
            return None;
        }
        let mut items = (0..).zip(candidates.items);
        let mut sets = Vec::new();
        for length in &candidates.lengths {
            let own = items.by_ref().take(*length);
            sets.push(own.filter_map(|(position, item)| Some((coding.code(item)?, position))).collect());
        }
        let sets = KeySets { index: candidates.index, first: candidates.first, sets, key_count: coding.count() };
        let found = self.ir.find_key(&sets, code, wanted);
        Some(self.ir.select(fits, found, 0))
    }

    /// `cells` must be of the board.
    pub(super) fn has_cell(&mut self, cells: &CellSet, cell: SymbolicCell) -> Id {
        let table = self.ir.table(Table::Ints(cells.words.iter().map(|word| *word as i64).collect()));
        let index = self.index_of(cell);
        let offset = self.ir.shift_right(index, 6);
        let word = self.ir.load(table, offset, Interval::ANY);
        let bit = self.ir.field(word, index, 1);
        self.ir.and(cell.inside, bit)
    }
}
