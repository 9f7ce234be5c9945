//! Answers the requests of the playground's page, which `web/src/engine/protocol.ts` describes from the other side.
// Only a browser calls it. Elsewhere it is built to be checked and tested.
#![cfg_attr(not(browser), allow(dead_code))]

mod abi;
mod advice;
mod check;
mod editing;
mod gesture;
mod judge;
mod level;
mod offsets;
mod output;
mod path;
mod play;
mod position;
mod problems;
mod report;
mod solution;
#[cfg(test)]
mod tests;
mod view;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::diagnostic::{Code, Error, Problem};

type Answer = Result<Value, Error>;

/// Both are JSON.
fn respond(request: &str) -> String {
    let request: Value = serde_json::from_str(request).unwrap_or_default();
    let answer = match request["kind"].as_str().unwrap_or_default() {
        "judge" => return judge::respond(&request).to_string(),
        "colour" => handle(request, editing::colour),
        "complete" => handle(request, editing::complete),
        "hover" => handle(request, editing::hover),
        "format" => handle(request, editing::format),
        "exampleInput" => handle(request, editing::example_input),
        "check" => handle(request, check::check),
        "solve" => handle(request, solution::solve),
        "step" => handle(request, solution::step),
        "picture" => handle(request, solution::picture),
        "run" => handle(request, output::run),
        "test" => handle(request, output::test),
        "analyze" => handle(request, report::analyze),
        "begin" => handle(request, play::begin),
        "act" => handle(request, play::act),
        "learn" => handle(request, play::learn),
        "advise" => handle(request, advice::advise),
        _ => Err(bad_request("there is no such request").into()),
    };
    match answer {
        Ok(answer) => json!({"answer": answer}),
        Err(error) => json!({"failure": problems::failure(&error)}),
    }
    .to_string()
}

fn handle<Request: DeserializeOwned>(request: Value, handler: fn(Request) -> Answer) -> Answer {
    handler(serde_json::from_value(request).map_err(|error| bad_request(&error.to_string()))?)
}

fn bad_request(reason: &str) -> Problem {
    Problem::new(Code::Usage, format!("the page's request is wrong: {reason}")).help("reload the page")
}
