//! Shares machine code between the cases of an input.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::Purpose;
use super::function::Function;
use crate::engine::lower::ir::Code;

/// Code is first compiled with its constants built in. When a later case differs only in those, it is compiled again to
/// load the ones that differ.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<(Code, Purpose), Shared>>);

type Shared = Arc<Mutex<Option<Entry>>>;

struct Entry {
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
    pub(super) fn function(&self, code: Code, purpose: Purpose, constants: &[i64]) -> Result<Arc<Function>, String> {
        let key = (code, purpose);
        let shared = {
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if entries.len() > MOST_ENTRIES {
                entries.clear();
            }
            entries.get(&key).cloned().unwrap_or_else(|| entries.entry(key.clone()).or_default().clone())
        };
        let mut entry = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let (fixed, versions): (Vec<Option<i64>>, usize) = match &*entry {
            None => (constants.iter().copied().map(Some).collect(), 1),
            Some(known)
                if known.fixed.iter().zip(constants).all(|(fixed, own)| fixed.is_none_or(|fixed| fixed == *own)) =>
            {
                return Ok(known.function.clone());
            }
            Some(known) => {
                let kept = known
                    .fixed
                    .iter()
                    .zip(constants)
                    .map(|(fixed, own)| fixed.filter(|fixed| fixed == own && known.versions < SPECIAL_VERSIONS));
                (kept.collect(), known.versions + 1)
            }
        };
        let function = Arc::new(Function::compile(&key.0, purpose, &fixed)?);
        *entry = Some(Entry { function: function.clone(), fixed, versions });
        Ok(function)
    }
}
