//! Works out whether a `require` asks for all of some values to differ, before they are drawn.

use super::fitter::Fitter;
use crate::language::eval::{Evaluator, Instance};
use crate::language::value::Value;
use crate::tools::generate::block::{Alias, Demand, DistinctRule};

/// All the values must differ.
pub(super) struct AllDistinct {
    /// What they must be, if the `require` says so.
    pub among: Option<Value>,
}

impl Fitter<'_> {
    /// A copy of the case so far, in which stand-ins of the right size can take the place of values yet to be drawn.
    pub(super) fn scratch_instance(&self) -> Instance {
        self.fitted.instance.granting(Vec::new(), self.fitted.instance.meter.clone())
    }
}

/// `None` if the rule lets some of `total` values be equal, or if what it asks for is not known yet.
pub(super) fn all_distinct(rule: &DistinctRule<'_>, scratch: &Instance, total: usize) -> Option<AllDistinct> {
    let mut evaluator = Evaluator::new(scratch);
    for (slot, alias) in &rule.aliases {
        let value = match alias {
            Alias::Argument(argument) => evaluator.value(argument).ok()?,
            Alias::Input(input) => scratch.input(*input).ok()?,
        };
        evaluator.bind(*slot, value);
    }
    let (count, among) = match rule.demand {
        Demand::Count(count) => (usize::try_from(evaluator.int(count).ok()?).ok()?, None),
        Demand::Positions(positions) => (evaluator.value(positions).ok()?.len().saturating_add(1), None),
        Demand::Values(values) => {
            let values = Value::set(evaluator.value(values).ok()?.to_vec().ok()?);
            (values.len(), Some(values))
        }
    };
    (count >= total).then_some(AllDistinct { among })
}
