//! Spells out costs, for a search that needs them even if every move costs 1.

use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Shape, Space};

pub(super) struct Priced<'a>(pub &'a dyn Space);

impl Space for Priced<'_> {
    fn shape(&self) -> Shape {
        Shape { uniform: false, ..self.0.shape() }
    }

    fn starts(&self) -> &[u64] {
        self.0.starts()
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        let outcome = self.0.expand(states, batch);
        batch.costs.resize(self.shape().count(&batch.targets), 1);
        outcome
    }
}
