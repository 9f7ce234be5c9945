//! Answers the requests of the playground's page.
// Only a browser calls it. Elsewhere it is built to be checked and tested.
#![cfg_attr(not(browser), allow(dead_code))]

mod abi;
mod judge;

use serde_json::{Value, json};

/// Both are JSON.
fn respond(request: &str) -> String {
    let request: Value = serde_json::from_str(request).unwrap_or_default();
    match request["kind"].as_str() {
        Some("judge") => judge::respond(&request),
        _ => json!({"error": "there is no such request"}),
    }
    .to_string()
}
