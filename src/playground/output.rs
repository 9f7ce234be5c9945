//! What a spec prints, and whether it passes its examples.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::abi::post;
use super::level::{Allowance, input_for, load};
use super::problems::place;
use crate::diagnostic::{FileId, difference};
use crate::engine::Input;

/// Laying out more than this would stall the page.
const BYTES_SHOWN: usize = 200_000;

#[derive(Deserialize)]
pub(super) struct Running {
    spec: String,
    #[serde(default)]
    input: String,
    limits: Allowance,
}

/// Posts the lines as they are printed, so that a later search or error does not hold them back.
pub(super) fn run(request: Running) -> Answer {
    let spec = load(&request.spec)?;
    let written = AtomicUsize::new(0);
    let has_room = || written.load(Relaxed) <= BYTES_SHOWN;
    let write = |lines: Vec<String>| {
        let text = String::from_iter(lines.into_iter().map(|line| line + "\n"));
        let room = BYTES_SHOWN.saturating_sub(written.fetch_add(text.len(), Relaxed));
        post(&json!({"printed": text[..text.floor_char_boundary(room)]}).to_string());
        has_room()
    };
    for case in spec.read(&input_for(&spec, &request.input), &request.limits.settings())?.one_by_one() {
        let (rest, outcome) = case.output_to(Some(&write));
        if !write(rest) {
            break;
        }
        outcome?;
    }
    Ok(json!({"isCut": !has_room()}))
}

pub(super) fn test(request: Running) -> Answer {
    let (spec, settings) = (load(&request.spec)?, request.limits.settings());
    let source = spec.program.sources.get(FileId::MAIN);
    let mut results = Vec::new();
    for example in &spec.program.examples {
        let failure = match spec.output(&Input::of_example(example), &settings) {
            Ok(output) => difference(&example.output.text, &output.join("\n")),
            Err(error) if error.is_limit() => return Err(error),
            Err(error) => Some(error.to_string()),
        };
        results.push(json!({"place": source.map(|source| place(source, example.span)), "failure": failure}));
    }
    Ok(results.into())
}
