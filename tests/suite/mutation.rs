//! Mutated specs and inputs get an answer or a report, and never a panic. `MAZE_MUTANTS=100000` tries more.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use mazelang::miette::{Diagnostic, GraphicalReportHandler};
use mazelang::{Engine, Error, Options, Spec};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::project;

const ODD_TOKENS: &[&str] = &[
    "0",
    "-1",
    "64",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "[]",
    "{}",
    "\"\"",
    "(0, 0)",
    "1..0",
    "dir(0, 0)",
    "\"",
    "\"\"\"",
    "\n",
    "\n\n",
    "\t",
    "\r",
    "\\",
    "[",
    "]",
    "(",
    "{",
    "}",
    ",",
    "=",
    "벽",
    "\u{a0}",
    "\0",
    "🙂",
    "\u{301}",
];

fn corpus() -> Vec<String> {
    let folders =
        ["examples", "tests/language", "tests/errors"].map(|folder| std::fs::read_dir(project(folder)).unwrap());
    let mut paths: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "maze"));
    paths.sort();
    paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

/// The spec without its comments and examples, and the input of its first example.
fn split(spec: &str) -> (String, String) {
    let (rules, example) = spec.split_once("\nexample ").unwrap_or((spec, ""));
    let input = example.split_once("gives").map_or("", |sides| sides.0).trim().trim_matches('"');
    let input = input.replace("\n    ", "\n").replace("\\n", "\n").replace("\\\"", "\"");
    (rules.lines().filter(|line| !line.starts_with("//")).map(|line| format!("{line}\n")).collect(), input)
}

/// Words, and single characters between them.
fn tokens(text: &str) -> Vec<String> {
    let is_word = |c: &char| c.is_alphanumeric() || *c == '_';
    let characters: Vec<char> = text.chars().collect();
    characters.chunk_by(|a, b| is_word(a) && is_word(b)).map(String::from_iter).collect()
}

fn mutate(text: &str, donor: &str, random: &mut ChaCha8Rng) -> String {
    let lines = |text: &str| text.split_inclusive('\n').map(str::to_owned).collect();
    let by_lines = random.random_ratio(1, 4);
    let [mut parts, spares]: [Vec<String>; 2] = [text, donor].map(if by_lines { lines } else { tokens });
    parts.push("\n".to_owned());
    let at = random.random_range(0..parts.len());
    // A part of the same kind most often still parses, and so reaches the later stages.
    let kind = |part: &str| part.chars().next().map(|c| (c.is_alphabetic(), c.is_numeric(), c.is_whitespace()));
    let alike: Vec<&String> = parts.iter().chain(&spares).filter(|part| kind(part) == kind(&parts[at])).collect();
    let (alike, odd) = (alike.choose(random).unwrap().to_string(), ODD_TOKENS.choose(random).unwrap().to_string());
    match random.random_range(0..12) {
        0..5 => parts[at] = alike,
        5 => parts.insert(at, alike),
        6..9 => parts[at] = odd,
        9 => parts.insert(at, odd),
        10 => drop(parts.remove(at)),
        _ => parts.truncate(at),
    }
    parts.concat()
}

/// An error must come with help, and must draw.
fn ok_or_draw<T>(result: Result<T, Error>) -> Option<T> {
    if let Err(error) = &result {
        assert!(error.reports().iter().all(|report| report.help().is_some()));
        GraphicalReportHandler::new().render_report(&mut String::new(), error).unwrap();
    }
    result.ok()
}

/// Whether it gave an answer, which must then be the reference engine's too.
fn try_out(spec: &str, input: &str, engine: Engine) -> bool {
    let options = Options::new().engine(engine).threads(1).max_states(200).timeout(Duration::from_millis(200));
    let Some(spec) = ok_or_draw(Spec::from_text(spec)) else { return false };
    let Some(answer) = ok_or_draw(spec.run(input, &options)) else { return false };
    if let Some(expected) = ok_or_draw(spec.run(input, &options.engine(Engine::Reference))) {
        assert_eq!(answer, expected);
    }
    true
}

fn try_mutants(of_inputs: bool) {
    let mut corpus: Vec<(String, String)> = corpus().iter().map(|spec| split(spec)).collect();
    corpus.retain(|(_, input)| !of_inputs || !input.is_empty());
    let mutants = std::env::var("MAZE_MUTANTS").map_or(600, |count| count.parse().unwrap());
    let mut answered = 0;
    for seed in 0..mutants {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let ((mut spec, mut input), donor) = (corpus.choose(random).unwrap().clone(), corpus.choose(random).unwrap());
        let (text, donor) = if of_inputs { (&mut input, &donor.1) } else { (&mut spec, &donor.0) };
        for _ in 0..*[1, 1, 2, 3].choose(random).unwrap() {
            *text = mutate(text, donor, random);
        }
        let engine = *[Engine::Auto, Engine::Native].choose(random).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(|| try_out(&spec, &input, engine)));
        answered += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} on {engine:?}:\n{spec}\n{input:?}")));
    }
    assert!(answered > mutants / 20 && answered < mutants, "{answered} of {mutants} were answered");
}

#[test]
fn mutated_specs_never_panic() {
    try_mutants(false);
}

#[test]
fn mutated_inputs_never_panic() {
    try_mutants(true);
}
