//! Counts what became of the cases of a collection.

use serde_json::json;

use super::{Console, Verdict};
use crate::diagnostic::count;

/// Of each kind, in the text. JSON lists them all.
const NUMBERS_LISTED: usize = 20;

/// The lists hold the numbers of cases.
#[derive(Default)]
pub(super) struct CaseTally {
    cases: usize,
    not_valid: Vec<usize>,
    gave_up: Vec<usize>,
    failed: Vec<usize>,
    worst: Verdict,
}

impl CaseTally {
    pub fn add(&mut self, case: usize, verdict: Verdict) {
        self.cases += 1;
        self.worst = self.worst.max(verdict);
        match verdict {
            Verdict::Answered => {}
            Verdict::CheckFailed => self.not_valid.push(case),
            Verdict::GaveUp => self.gave_up.push(case),
            Verdict::Failed => self.failed.push(case),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.worst
    }

    pub fn report(&self, console: &Console) {
        let Self { cases, not_valid, gave_up, failed, .. } = self;
        let done = cases - not_valid.len() - gave_up.len() - failed.len();
        if console.json {
            let counts =
                json!({"cases": cases, "done": done, "not_valid": not_valid, "gave_up": gave_up, "failed": failed});
            return console.remark(counts);
        }
        let mut parts = vec![format!("{done} done")];
        for (numbers, what) in [(not_valid, "not valid"), (gave_up, "gave up"), (failed, "failed")] {
            if !numbers.is_empty() {
                parts.push(format!("{} {what} ({})", numbers.len(), listed(numbers)));
            }
        }
        console.remark(format!("{}: {}", count(*cases, "case"), parts.join(", ")));
    }
}

fn listed(numbers: &[usize]) -> String {
    let noun = if numbers.len() == 1 { "case" } else { "cases" };
    let shown: Vec<String> = numbers.iter().take(NUMBERS_LISTED).map(usize::to_string).collect();
    format!("{noun} {}{}", shown.join(", "), if numbers.len() > NUMBERS_LISTED { ", …" } else { "" })
}
