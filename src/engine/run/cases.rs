//! The cases of one input, and working through them. Of very many, most are made only when their turn comes.

use std::ops::Range;
use std::sync::Arc;

use itertools::{Either, Itertools};

use super::tier::Workload;
use super::{Case, Input, Settings};
use crate::diagnostic::Problem;
use crate::language::eval::Instance;
use crate::language::input::{Instances, PackedInstances};

/// Packed cases are handed to threads in runs of at most this many, and in at least this many runs.
const LONGEST_RUN: usize = 256;
const FEWEST_RUNS: usize = 256;

pub(crate) struct Cases {
    first: Vec<Case>,
    rest: Option<PackedCases>,
}

struct PackedCases {
    instances: PackedInstances,
    input: Arc<Input>,
    settings: Settings,
    workload: Arc<Workload>,
}

/// What a thread takes at a time.
enum Job {
    One(Box<Case>),
    /// Positions among the packed cases.
    Run(Range<usize>),
}

impl From<Vec<Case>> for Cases {
    fn from(first: Vec<Case>) -> Self {
        Self { first, rest: None }
    }
}

impl PackedCases {
    fn case(&self, instance: Instance) -> Case {
        Case::new(instance, self.input.clone(), self.settings.clone(), self.workload.clone())
    }

    fn get(&self, position: usize) -> Case {
        self.case(self.instances.get(position))
    }

    fn runs(&self) -> impl Iterator<Item = Job> {
        let count = self.instances.len();
        let length = (count / FEWEST_RUNS).clamp(1, LONGEST_RUN);
        (0..count).step_by(length).map(move |first| Job::Run(first..count.min(first + length)))
    }
}

impl Cases {
    pub(super) fn new(Instances { first, rest, .. }: Instances, input: Arc<Input>, settings: Settings) -> Self {
        let rest = PackedCases { instances: rest, input, settings, workload: Arc::default() };
        Self { first: first.into_iter().map(|instance| rest.case(instance)).collect(), rest: Some(rest) }
    }

    pub fn len(&self) -> usize {
        self.first.len() + self.rest.as_ref().map_or(0, |rest| rest.instances.len())
    }

    pub fn first(&self) -> Option<&Case> {
        self.first.first()
    }

    /// Of those that have one.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let later = self.rest.iter().flat_map(|rest| rest.instances.titles());
        self.first.iter().filter_map(|case| case.instance.title.as_deref()).chain(later)
    }

    /// The case, if there is just one.
    pub fn only(&self) -> Option<&Case> {
        self.first().filter(|_| self.len() == 1)
    }

    /// Drops all the others.
    pub fn take(mut self, position: usize) -> Case {
        match (position.checked_sub(self.first.len()), &self.rest) {
            (Some(position), Some(rest)) => rest.get(position),
            _ => self.first.swap_remove(position),
        }
    }

    /// Shows `look` the case at `position`.
    pub(super) fn with<T>(&self, position: usize, look: impl FnOnce(&Case) -> T) -> T {
        match (position.checked_sub(self.first.len()), &self.rest) {
            (Some(position), Some(rest)) => look(&rest.get(position)),
            _ => look(&self.first[position]),
        }
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = Arc<Instance>> {
        let packed = self.rest.iter().map(|rest| &rest.instances);
        let later = packed.flat_map(|packed| (0..packed.len()).map(|position| Arc::new(packed.get(position))));
        self.first.iter().map(|case| case.instance.clone()).chain(later)
    }

    /// What the reader noticed, each with the position of its case.
    pub(super) fn doubts(&self) -> impl Iterator<Item = (usize, &Problem)> {
        let first = (0..).zip(&self.first).flat_map(|(at, case)| case.instance.doubts.iter().map(move |own| (at, own)));
        let later = self.rest.iter().flat_map(|rest| rest.instances.doubts());
        first.chain(later.map(|(position, doubt)| (self.first.len() + position, doubt)))
    }

    pub fn into_vec(self) -> Result<Vec<Case>, Problem> {
        if let Some(first) = self.first.first() {
            first.instance.meter.reserve(self.len().saturating_mul(size_of::<Case>() + size_of::<Instance>()))?;
        }
        Ok(self.one_by_one().collect())
    }

    pub fn one_by_one(self) -> impl Iterator<Item = Case> {
        let later = match self.rest {
            Some(rest) => Either::Left((0..rest.instances.len()).map(move |position| rest.get(position))),
            None => Either::Right(std::iter::empty()),
        };
        self.first.into_iter().chain(later)
    }

    /// Does `work` on each case, several at a time, and shows `take` the results in order, some at a time, until it
    /// fails. It must fail on a result that `is_last`.
    pub fn for_each<T: Send, E>(
        self,
        work: impl Fn(&Case) -> T + Sync,
        is_last: fn(&T) -> bool,
        mut take: impl FnMut(Vec<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { first, rest } = self;
        let Some(case) = first.first() else { return Ok(()) };
        let (workers, meter) = (case.settings.workers.clone(), case.instance.meter.clone());
        let runs = rest.iter().flat_map(PackedCases::runs);
        let jobs = first.into_iter().map(|case| Job::One(case.into())).chain(runs).collect();
        let work_on = |job: Job| match job {
            Job::One(case) => vec![work(&case)],
            Job::Run(positions) => {
                let cases = positions.filter_map(|position| Some(rest.as_ref()?.get(position)));
                cases.map(|case| work(&case)).take_while_inclusive(|result| !is_last(result)).collect()
            }
        };
        // The later cases are no longer wanted, and one of them might run for hours.
        workers.stream(jobs, work_on, |results| take(results).inspect_err(|_| meter.cancel()))
    }
}
