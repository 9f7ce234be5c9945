//! `--stats`

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Map, Value, json};

use super::Console;
use crate::diagnostic::{count, printable};
use crate::engine::{EngineChoice, Settings, Uncompiled};

const STAGES: [&str; 5] = ["load", "input", "setup", "compile", "search"];
/// Of those that kept code in the evaluator.
const PLACES_SHOWN: usize = 5;

pub(super) fn report(console: &Console, settings: &Settings) {
    let stats = &settings.stats;
    let engine = match settings.engine {
        EngineChoice::Reference => "reference",
        _ if stats.native.load(Relaxed) => "native",
        EngineChoice::Native => "native",
        EngineChoice::Auto => "evaluator",
    };
    let (stored, expanded, callbacks) =
        (stats.work.stored.load(Relaxed), stats.work.expanded.load(Relaxed), stats.callbacks.load(Relaxed));
    let mut notes = stats.notes();
    notes.times.sort_by_key(|stage, _| STAGES.iter().position(|known| known == stage));
    notes.uncompiled.sort_by_key(|_, place| (Reverse(place.states), place.line, place.task));
    if console.json {
        let seconds: Map<String, Value> =
            notes.times.iter().map(|(stage, time)| (stage.to_string(), time.as_secs_f64().into())).collect();
        let budgets: Vec<Value> = notes
            .budgets
            .iter()
            .map(|(name, reason)| json!({"name": name, "pruned": reason.is_none(), "reason": reason}))
            .collect();
        let uncompiled: Vec<Value> = notes.uncompiled.values().map(uncompiled_json).collect();
        return console.remark(json!({"stored": stored, "expanded": expanded, "engine": engine, "callbacks": callbacks, "seconds": seconds, "budgets": budgets, "uncompiled": uncompiled}));
    }
    let times: Vec<String> =
        notes.times.iter().map(|(stage, time)| format!("{stage} {:.1} ms", time.as_secs_f64() * 1e3)).collect();
    console.remark(format!(
        "engine     {engine}\nstored     {stored}\nexpanded   {expanded}\ncallbacks  {callbacks}\ntime       {}",
        times.join(", ")
    ));
    for (name, reason) in &notes.budgets {
        let verdict = reason.as_ref().map_or("pruned".to_owned(), |reason| format!("not pruned: {reason}"));
        console.remark(printable(&format!("budget     {name}: {verdict}")));
    }
    for place in notes.uncompiled.values().take(PLACES_SHOWN) {
        console.remark(printable(&uncompiled_text(place)));
    }
}

fn uncompiled_json(Uncompiled { task, file, line, quote, reason, states }: &Uncompiled) -> Value {
    json!({"part": task, "file": file, "line": line, "code": quote, "reason": reason, "states": states})
}

fn uncompiled_text(Uncompiled { task, file, line, quote, reason, states }: &Uncompiled) -> String {
    let states = if *states == 0 { String::new() } else { format!(" of {}", count(*states as usize, "state")) };
    format!("uncompiled {task}{states}: `{quote}` on line {line} of {file}: {reason}")
}
