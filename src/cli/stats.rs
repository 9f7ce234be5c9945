//! `--stats`

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Console;
use crate::diagnostic::{count, printable};
use crate::engine::{Comparison, Effort, EngineChoice, Place, Settings, Technique, Uncompiled};

const STAGES: [&str; 6] = ["load", "input", "setup", "compile", "bounds", "search"];
/// Of those that took the time, and of those that kept code in the evaluator.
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
    let efforts = stats.work.efforts.all();
    let mut notes = stats.notes();
    notes.stages.times.sort_by_key(|stage, _| STAGES.iter().position(|known| known == stage));
    notes.uncompiled.sort_by_key(|_, own| (Reverse(own.times), own.place.line, own.task));
    notes.statements.times.sort_by_key(|_, time| Reverse(*time));
    let slowest = notes.statements.times.iter().take(PLACES_SHOWN).map(|(span, time)| (&notes.places[span], *time));
    if console.json {
        let seconds: Map<String, Value> =
            notes.stages.times.iter().map(|(stage, time)| (stage.to_string(), time.as_secs_f64().into())).collect();
        let budgets: Vec<Value> = notes
            .budgets
            .iter()
            .map(|(name, reason)| json!({"name": name, "pruned": reason.is_none(), "reason": reason}))
            .collect();
        let uncompiled: Vec<Value> = notes.uncompiled.values().map(uncompiled_json).collect();
        let bounds: Vec<Value> = notes.bounds.iter().map(bounds_json).collect();
        let statements: Vec<Value> =
            slowest.map(|(place, time)| place_json(place, json!({"seconds": time.as_secs_f64()}))).collect();
        let searches: Vec<Value> = efforts.iter().map(|(technique, effort)| effort_json(*technique, effort)).collect();
        return console.remark(json!({"stored": stored, "expanded": expanded, "engine": engine, "callbacks": callbacks, "searches": searches, "seconds": seconds, "budgets": budgets, "statements": statements, "uncompiled": uncompiled, "bounds": bounds}));
    }
    let times: Vec<String> =
        notes.stages.times.iter().map(|(stage, time)| format!("{stage} {}", milliseconds(*time))).collect();
    console.remark(format!(
        "engine     {engine}\nstored     {stored}\nexpanded   {expanded}\ncallbacks  {callbacks}\ntime       {}",
        times.join(", ")
    ));
    let whole: Duration = notes.statements.times.values().sum();
    for (place, time) in slowest.filter(|(_, time)| *time >= whole / 10) {
        console.remark(printable(&format!("statement  {}: {}", place_text(place), milliseconds(time))));
    }
    for (technique, effort) in &efforts {
        console.remark(effort_text(*technique, effort));
    }
    for (name, reason) in &notes.budgets {
        let verdict = reason.as_ref().map_or("pruned".to_owned(), |reason| format!("not pruned: {reason}"));
        console.remark(printable(&format!("budget     {name}: {verdict}")));
    }
    for (text, obstacle) in notes.bounds.iter().take(PLACES_SHOWN) {
        let cause = obstacle.as_ref().map_or(String::new(), |place| format!("none: {}: ", place_text(place)));
        console.remark(printable(&format!("bounds     {cause}{text}")));
    }
    for place in notes.uncompiled.values().take(PLACES_SHOWN) {
        console.remark(printable(&uncompiled_text(place)));
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

fn technique_name(technique: Technique) -> &'static str {
    match technique {
        Technique::DepthFirst => "depth-first",
        Technique::Greedy => "greedy",
        Technique::AStar => "A*",
        Technique::IdaStar => "IDA*",
    }
}

fn effort_json(technique: Technique, Effort { answers, expanded, dead_ends, comparison }: &Effort) -> Value {
    let comparison = comparison.map(|Comparison { blind, informed, bound, pays }| {
        json!({"least_cost": bound, "stored": informed, "stored_blind": blind, "paid": pays})
    });
    json!({"name": technique_name(technique), "answers": answers, "expanded": expanded, "dead_ends": dead_ends, "comparison": comparison})
}

fn effort_text(technique: Technique, Effort { answers, expanded, dead_ends, comparison }: &Effort) -> String {
    let answers = if *answers == 0 { "no answer".to_owned() } else { count(*answers as usize, "answer") };
    let expanded = count(*expanded as usize, "state");
    let mut text = format!("search     {}: gave {answers}, expanded {expanded}", technique_name(technique));
    if *dead_ends > 0 {
        text += &format!(", skipped {}", count(*dead_ends as usize, "dead end"));
    }
    if let Some(Comparison { blind, informed, bound, pays }) = comparison {
        let (verdict, informed) = (if *pays { "" } else { "too little: " }, count(*informed as usize, "state"));
        text += &format!(
            "\nsaved      {verdict}for costs below {bound}, it stored {informed} and the blind search {blind}"
        );
    }
    text
}

fn place_json(Place { file, line, quote }: &Place, mut object: Value) -> Value {
    (object["file"], object["line"], object["code"]) = (json!(file), json!(line), json!(quote));
    object
}

fn place_text(Place { file, line, quote }: &Place) -> String {
    format!("`{quote}` on line {line} of {file}")
}

fn bounds_json((text, obstacle): &(String, Option<Place>)) -> Value {
    match obstacle {
        Some(place) => place_json(place, json!({"built": false, "reason": text})),
        None => json!({"built": true, "tables": text}),
    }
}

fn uncompiled_json(Uncompiled { task, place, reason, times }: &Uncompiled) -> Value {
    place_json(place, json!({"part": task, "reason": reason, "times": times}))
}

fn uncompiled_text(Uncompiled { task, place, reason, times }: &Uncompiled) -> String {
    let how_often = match (*times as usize, *task) {
        (0, _) => String::new(),
        (times, Uncompiled::LOOP) => format!(", {}", count(times, "time")),
        (states, _) => format!(" of {}", count(states, "state")),
    };
    format!("uncompiled {task}{how_often}: {}: {reason}", place_text(place))
}
