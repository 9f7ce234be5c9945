//! Shares machine code between the cases of an input.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::Purpose;
use super::function::Function;
use crate::engine::lower::ir::Routine;

/// Code is first compiled with its constants built in. When a later case differs only in those, it is compiled again to
/// load the ones that differ.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<(Routine, Purpose), CacheSlot>>);

/// Locked while it is compiled, so that other cases wait for it.
type CacheSlot = Arc<Mutex<Option<CachedFunction>>>;

struct CachedFunction {
    function: Arc<Function>,
    /// The constants that are built in.
    fixed: Vec<Option<i64>>,
    versions: usize,
}

/// The version after this many builds in no constant, so that it is the last.
const SPECIAL_VERSIONS: usize = 3;
/// Each holds some pages of memory, and a search for puzzles may run for hours.
const MOST_ENTRIES: usize = 1024;

impl Cache {
    pub(super) fn function(
        &self,
        routine: Routine,
        purpose: Purpose,
        constants: &[i64],
    ) -> Result<Arc<Function>, String> {
        let key = (routine, purpose);
        let slot = self.slot(&key);
        let mut cached = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let (fixed, versions) = match &*cached {
            None => (constants.iter().copied().map(Some).collect(), 1),
            Some(known) if known.serves(constants) => return Ok(known.function.clone()),
            Some(known) => (known.still_fixed(constants), known.versions + 1),
        };
        let function = Arc::new(Function::compile(&key.0, purpose, &fixed)?);
        *cached = Some(CachedFunction { function: function.clone(), fixed, versions });
        Ok(function)
    }

    fn slot(&self, key: &(Routine, Purpose)) -> CacheSlot {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() > MOST_ENTRIES {
            slots.clear();
        }
        match slots.get(key) {
            Some(slot) => slot.clone(),
            None => slots.entry(key.clone()).or_default().clone(),
        }
    }
}

impl CachedFunction {
    fn serves(&self, constants: &[i64]) -> bool {
        self.fixed.iter().zip(constants).all(|(fixed, own)| fixed.is_none_or(|fixed| fixed == *own))
    }

    /// What the next version builds in, to serve `constants` too.
    fn still_fixed(&self, constants: &[i64]) -> Vec<Option<i64>> {
        if self.versions >= SPECIAL_VERSIONS {
            return vec![None; constants.len()];
        }
        self.fixed.iter().zip(constants).map(|(fixed, own)| fixed.filter(|fixed| fixed == own)).collect()
    }
}
