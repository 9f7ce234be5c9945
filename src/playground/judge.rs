//! The request by which `web/conformance` and `web/bench` run a spec, as `maze run` and `maze test` do.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use crate::diagnostic::{Error, Source};
use crate::engine::{EngineChoice, Input, Settings, Spec};
use crate::language::check::LoadOptions;
use crate::meter::Limits;

/// Runs `spec` on `input`, or without that on each of its examples. `engine`, `max_states` and `max_memory` are
/// optional.
pub(super) fn respond(request: &Value) -> Value {
    let source = Source::new("spec", request["spec"].as_str().unwrap_or_default());
    let spec = match Spec::new(source, None, &LoadOptions::default()) {
        Ok(spec) => spec,
        Err(error) => return json!([failure(&error)]),
    };
    if let Some(input) = request["input"].as_str() {
        return json!([run(&spec, &Input::new(Source::new("input", input)), request)]);
    }
    let mut runs = Vec::new();
    for example in &spec.program.examples {
        let mut outcome = run(&spec, &Input::of_example(example), request);
        outcome["expected"] = json!(*example.output.text);
        runs.push(outcome);
    }
    runs.into()
}

fn run(spec: &Spec, input: &Input, request: &Value) -> Value {
    let settings = settings(request);
    match spec.output(input, &settings) {
        Ok(lines) => json!({"output": lines.join("\n"), "compiled": settings.stats.native.load(Relaxed)}),
        Err(error) => failure(&error),
    }
}

fn settings(request: &Value) -> Settings {
    let engine = match request["engine"].as_str() {
        Some("native") => EngineChoice::Native,
        Some("reference") => EngineChoice::Reference,
        _ => EngineChoice::Auto,
    };
    let (states, memory) = (request["max_states"].as_u64(), request["max_memory"].as_u64());
    let limits = Limits { states, memory, ..Limits::default() };
    Settings { engine, limits, ..Settings::default() }
}

fn failure(error: &Error) -> Value {
    json!({"error": error.to_string(), "line": error.reports()[0].line()})
}
