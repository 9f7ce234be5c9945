//! Loops over collections whose members are not known.
//!
//! Asking about every possible member would take a run for each subset. So a round is first run on trial, and if it
//! does nothing, it does not matter whether the member is there.

use super::Run;
use super::symbol::{Flow, Stop, Subset, Symbol, Test};
use crate::language::check::{Clause, Expr, Gathering, Op, Slot};
use crate::language::eval::Value;
use crate::platform::with_stack;

/// What a loop takes, if the test passes.
#[derive(Clone)]
pub(super) struct Candidate {
    /// `None` for the piece that the test asks for.
    pub item: Option<Symbol>,
    pub test: Test,
}

pub(super) struct Candidates {
    rest: Box<dyn Iterator<Item = Candidate>>,
    is_set: bool,
    last_taken: Option<Value>,
}

impl Candidates {
    pub fn next(&mut self) -> Option<Candidate> {
        let is_repeat = |other: &Candidate| self.last_taken.is_some() && other.value() == self.last_taken.as_ref();
        self.rest.find(|other| !is_repeat(other))
    }

    /// A set has each value once.
    pub fn skip_repeats(&mut self, taken: &Candidate) {
        self.last_taken = taken.value().filter(|_| self.is_set).cloned();
    }
}

impl Candidate {
    pub fn sure(item: Symbol) -> Self {
        Self { item: Some(item), test: Test::Always }
    }

    fn value(&self) -> Option<&Value> {
        self.item.as_ref()?.known()
    }
}

/// The elements of a comprehension so far.
struct Gathered {
    gathering: Gathering,
    items: Vec<(Symbol, Test)>,
}

impl Run<'_> {
    pub(super) fn candidates(&mut self, collection: &Symbol) -> Flow<Candidates> {
        let (mut is_set, last_taken) = (false, None);
        let rest: Box<dyn Iterator<Item = Candidate>> = match collection {
            Symbol::Group(_) | Symbol::Single(_) | Symbol::Member(_) => Box::new(self.members(collection)?.into_iter()),
            Symbol::List(items) => Box::new(Vec::from_iter(items.iter().cloned().map(Candidate::sure)).into_iter()),
            Symbol::Subset(subset) => {
                is_set = subset.is_set;
                let entries = subset.entries.clone().into_iter();
                Box::new(entries.map(|(value, test)| Candidate { item: Some(Symbol::Known(value)), test }))
            }
            _ => Box::new(self.force(collection)?.into_items().map(Symbol::Known).map(Candidate::sure)),
        };
        Ok(Candidates { rest, is_set, last_taken })
    }

    /// Each element in a run of its own, as for a parameter.
    pub(super) fn any_element(&mut self, collection: &Symbol) -> Flow<Symbol> {
        match collection {
            Symbol::Unknown(_) => return Ok(collection.clone()),
            Symbol::Known(values) => {
                return values.item(self.choose(values.len())?).map(Symbol::Known).ok_or(Stop::NoEdge);
            }
            Symbol::Group(group) => return self.any_member(*group),
            _ => {}
        }
        let all = Vec::from_iter(self.candidates(collection)?.rest);
        self.steps += all.len() as u64 / 8;
        let candidate = &all[self.choose(all.len())?];
        self.item_if_there(candidate)?.ok_or(Stop::NoEdge)
    }

    pub(super) fn item_if_there(&mut self, candidate: &Candidate) -> Flow<Option<Symbol>> {
        Ok(match (&candidate.item, candidate.test) {
            (None, Test::Token { kind, place, .. }) => self.token_from(kind, place)?.map(Symbol::Member),
            (item, test) if self.passes(test)? => item.clone(),
            _ => None,
        })
    }

    /// Binds it, if it is there.
    pub(super) fn take(&mut self, slot: Slot, candidate: &Candidate) -> Flow<bool> {
        let Some(item) = self.item_if_there(candidate)? else { return Ok(false) };
        self.bind(slot, item);
        Ok(true)
    }

    /// What `round` gives if the candidate is there. `None` if that is known, or if the round must really be run.
    pub(super) fn on_trial<T>(
        &mut self,
        slot: Slot,
        candidate: &Candidate,
        round: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Option<T> {
        if self.verdict(candidate.test).is_some() {
            return None;
        }
        let found = self.facts.tokens.len();
        let supposed = match candidate.test {
            Test::Token { kind, place, is_there: true } => Symbol::Member(self.facts.add_token(kind, place)),
            _ => Symbol::Unknown(None),
        };
        self.bind(slot, candidate.item.clone().unwrap_or(supposed));
        let outer = self.trial.replace(slot);
        let outcome = round(self);
        self.trial = outer;
        self.facts.tokens.truncate(found);
        outcome.ok()
    }

    pub(super) fn comprehension(&mut self, gathering: Gathering, clauses: &[Clause], element: &Expr) -> Flow<Symbol> {
        let mut gathered = Gathered { gathering, items: Vec::new() };
        let is_finished = self.gather(clauses, element, &mut gathered)?;
        if let Gathering::All | Gathering::Any = gathering {
            return Ok(Symbol::bool(is_finished == (gathering == Gathering::All)));
        }
        let list = if gathered.items.iter().all(|item| item.1 == Test::Always) {
            Symbol::list(gathered.items.into_iter().map(|item| item.0).collect())
        } else {
            let entries = gathered.items.iter().map(|(item, test)| Ok((self.force(item)?, *test)));
            Subset::symbol(entries.collect::<Flow<_>>()?, false)
        };
        match gathering {
            Gathering::Set => self.apply(Op::ToSet, &[list]),
            Gathering::Map => {
                let pairs = Vec::from_iter(self.force(&list)?.items());
                self.evaluate(Op::Map, &pairs).map(Symbol::Known)
            }
            Gathering::List | Gathering::All | Gathering::Any => Ok(list),
        }
    }

    /// False if it stopped early.
    fn gather(&mut self, clauses: &[Clause], element: &Expr, gathered: &mut Gathered) -> Flow<bool> {
        let is_test = matches!(gathered.gathering, Gathering::All | Gathering::Any);
        match clauses.split_first() {
            None if is_test => Ok(self.condition(element)? == (gathered.gathering == Gathering::All)),
            None => {
                gathered.items.push((self.value(element)?, Test::Always));
                Ok(true)
            }
            Some((Clause::If(condition), rest)) => {
                let filter = self.value(condition)?;
                Ok(self.force(&filter)? == Value::Bool(false) || self.gather(rest, element, gathered)?)
            }
            Some((Clause::For(slot, values), rest)) => {
                let values = self.value(values)?;
                with_stack(|| self.gather_for(*slot, &values, rest, element, gathered))
            }
        }
    }

    fn gather_for(
        &mut self,
        slot: Slot,
        values: &Symbol,
        rest: &[Clause],
        element: &Expr,
        gathered: &mut Gathered,
    ) -> Flow<bool> {
        let may_repeat = values.may_repeat();
        let mut candidates = self.candidates(values)?;
        while let Some(candidate) = candidates.next() {
            self.check_steps()?;
            let mut own = Gathered { gathering: gathered.gathering, items: Vec::new() };
            if self.on_trial(slot, &candidate, |run| run.gather(rest, element, &mut own)) == Some(true)
                && own.items.iter().all(|(item, test)| !may_repeat && item.known().is_some() && *test == Test::Always)
            {
                gathered.items.extend(own.items.into_iter().map(|(item, _)| (item, candidate.test)));
            } else if self.take(slot, &candidate)? {
                candidates.skip_repeats(&candidate);
                if !self.gather(rest, element, gathered)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
