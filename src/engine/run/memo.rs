//! The answers that a case remembers.
//!
//! A loop can ask a query in ever new ways, so only the latest of those answers are kept. But each time that a forgotten
//! one is asked for again, there is room for that much more, while memory is plentiful.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::engine::query::{Bound, QueryArguments};
use crate::language::check::{Access, Expr, Query, QueryKind};
use crate::language::eval::{Outcome, Value};
use crate::meter::Meter;

/// The elements that the answers which a loop can multiply may hold in all, at first.
const FIRST_ROOM: usize = 1 << 18;
/// How many forgotten answers are recognised.
const MOST_FORGOTTEN: usize = 1 << 20;
/// What an entry counts for, besides its elements.
const ENTRY_BULK: usize = 4;
/// This many are kept however large, since one expression may look into a few of them again and again.
const ALWAYS_KEPT: usize = 4;

/// Everything that a query's answer depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Asked {
    kind: QueryKind,
    /// The query's address, if it has code that runs in states.
    code: Option<usize>,
    /// Those that that code reads.
    locals: Vec<Value>,
    arguments: Option<QueryArguments>,
}

impl Asked {
    pub fn new(query: &Query, arguments: Option<QueryArguments>, locals: &[Value]) -> Self {
        let conditions = || [&query.subject, &query.to, &query.against].into_iter().flatten();
        let in_from = query.from.iter().flat_map(|block| Access::of(block).reads.locals);
        let slots = conditions().flat_map(Expr::free_locals).chain(in_from);
        let has_code = query.from.is_some() || conditions().next().is_some();
        Self {
            kind: query.kind,
            code: has_code.then(|| std::ptr::from_ref(query).addr()),
            locals: slots.map(|slot| locals[slot].clone()).collect(),
            arguments,
        }
    }

    /// Whether a loop can ask it in ever new ways.
    fn may_multiply(&self) -> bool {
        let has_numbers = |arguments: QueryArguments| arguments.bound != Bound::None || arguments.modulus.is_some();
        !self.locals.is_empty() || self.arguments.is_some_and(has_numbers)
    }
}

#[derive(Default)]
pub(super) struct Memo {
    answers: HashMap<Arc<Asked>, Outcome<Value>>,
    /// Those that may be forgotten, oldest first, each with its bulk.
    queue: VecDeque<(Arc<Asked>, usize)>,
    bulk: usize,
    /// Beyond `FIRST_ROOM`.
    earned_room: usize,
    /// The hashes of what was asked.
    forgotten: HashSet<u64>,
}

impl Memo {
    pub fn get(&self, asked: &Asked) -> Option<Outcome<Value>> {
        self.answers.get(asked).cloned()
    }

    pub fn insert(&mut self, asked: Asked, answer: Outcome<Value>, meter: &Meter) {
        let asked = Arc::new(asked);
        if asked.may_multiply() {
            let bulk = ENTRY_BULK + asked.locals.iter().chain(&answer).map(bulk_of).sum::<usize>();
            if self.forgotten.remove(&self.answers.hasher().hash_one(&asked)) && meter.has_memory_to_spare() {
                self.earned_room += bulk;
            }
            self.bulk += bulk;
            self.queue.push_back((asked.clone(), bulk));
        }
        self.answers.insert(asked, answer);
        while self.bulk > FIRST_ROOM + self.earned_room
            && self.queue.len() > ALWAYS_KEPT
            && let Some((oldest, bulk)) = self.queue.pop_front()
        {
            self.answers.remove(&oldest);
            self.bulk -= bulk;
            if self.forgotten.len() == MOST_FORGOTTEN {
                self.forgotten.clear();
            }
            self.forgotten.insert(self.answers.hasher().hash_one(&oldest));
        }
    }

    /// Forgets the answers that are known by an address.
    pub fn forget_code(&mut self) {
        self.answers.retain(|asked, _| asked.code.is_none());
        self.queue.retain(|(asked, _)| asked.code.is_none());
        self.bulk = self.queue.iter().map(|(_, bulk)| bulk).sum();
    }
}

/// `Value::bulk` leaves out the entries of a flat map, such as the answer of `costs`.
fn bulk_of(value: &Value) -> usize {
    let entries = if let Value::Map(map) = value { map.len() } else { 0 };
    value.bulk().unwrap_or(FIRST_ROOM).max(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::eval::Map;
    use crate::meter::Limits;

    #[test]
    fn large_answers_are_forgotten_unless_they_are_asked_for_again() {
        let meter = Meter::start(Limits { memory: Some(u64::MAX), ..Limits::default() });
        let asked = |n| Asked { kind: QueryKind::Seen, code: Some(1), locals: vec![Value::Int(n)], arguments: None };
        let entries = (0..FIRST_ROOM as i64 / 8).map(|n| (Value::Int(n), Value::Int(n)));
        let large = Value::Map(Map::Entries(entries.collect()).into());
        let mut memo = Memo::default();
        let mut round = || {
            let mut searches = 0;
            for n in 0..50 {
                if memo.get(&asked(n)).is_none() {
                    memo.insert(asked(n), Ok(large.clone()), &meter);
                    searches += 1;
                }
            }
            (searches, memo.answers.len())
        };
        assert_eq!(round(), (50, 7));
        round();
        assert_eq!(round(), (0, 50));
    }
}
