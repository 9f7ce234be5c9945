//! The answers that a case remembers.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

use crate::engine::query::{Bound, QueryArguments};
use crate::language::check::{Access, Expr, Query, QueryKind};
use crate::language::eval::{Outcome, Value};

/// The elements that the answers which a loop can multiply may hold in all.
const MOST_BULK: usize = 1 << 20;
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
}

impl Memo {
    pub fn get(&self, asked: &Asked) -> Option<Outcome<Value>> {
        self.answers.get(asked).cloned()
    }

    pub fn insert(&mut self, asked: Asked, answer: Outcome<Value>) {
        let asked = Arc::new(asked);
        if asked.may_multiply() {
            let values = asked.locals.iter().chain(&answer);
            let bulk = values.fold(ENTRY_BULK, |sum, value| sum.saturating_add(value.bulk().unwrap_or(MOST_BULK)));
            let bulk = bulk.min(MOST_BULK);
            self.bulk += bulk;
            self.queue.push_back((asked.clone(), bulk));
        }
        self.answers.insert(asked, answer);
        while self.bulk > MOST_BULK
            && self.queue.len() > ALWAYS_KEPT
            && let Some((oldest, bulk)) = self.queue.pop_front()
        {
            self.answers.remove(&oldest);
            self.bulk -= bulk;
        }
    }

    /// Forgets the answers that are known by an address.
    pub fn forget_code(&mut self) {
        self.answers.retain(|asked, _| asked.code.is_none());
        self.queue.retain(|(asked, _)| asked.code.is_none());
        self.bulk = self.queue.iter().map(|(_, bulk)| bulk).sum();
    }
}
