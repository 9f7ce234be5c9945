//! Turns a panic in a rule into an error.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::diagnostic::{Code, Problem, Result};

thread_local! {
    static IN_RULE: Cell<bool> = const { Cell::new(false) };
    /// Where in its Rust source a rule panicked, if the hook is ours.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// What a rule changed before it panicked is a copy of a state, which an error discards.
pub(super) fn caught<T>(rule: impl FnOnce() -> T) -> Result<T> {
    let outer = IN_RULE.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(rule));
    IN_RULE.set(outer);
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        let place = PLACE.take().map_or(String::new(), |place| format!(" at {place}"));
        let text = text.map_or(String::new(), |text| format!(": {text}"));
        Problem::new(Code::RulePanic, format!("the rule panicked{place}{text}"))
    })
}

/// Leaves it to the report to tell of a panic in a rule. The hook belongs to the process, so only the command does this.
#[cfg(feature = "cli")]
pub(crate) fn report_only_once() {
    // Where a panic aborts, there will be no report.
    if cfg!(panic = "unwind") {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if IN_RULE.get() {
                PLACE.set(panic.location().map(ToString::to_string));
            } else {
                usual(panic);
            }
        }));
    }
}

/// Whether a panic on this thread, now, would become an error of the spec.
#[cfg(feature = "cli")]
pub(crate) fn will_be_caught() -> bool {
    cfg!(panic = "unwind") && IN_RULE.get()
}
