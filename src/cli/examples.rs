//! `maze examples`

use clap::Args;
use serde_json::json;

use super::{CommandResult, Console, Verdict};
use crate::diagnostic::{Code, Problem, closest};

/// The files of `examples/`, by name.
const GALLERY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// List the built-in example specs, or print one
#[derive(Args)]
#[command(after_help = "Examples:\n  maze examples\n  maze examples ricochet > ricochet.maze")]
pub(super) struct Examples {
    /// The example to print
    name: Option<String>,
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    GALLERY.iter().map(|example| example.0)
}

impl Examples {
    pub fn execute(&self, console: &Console) -> CommandResult {
        match self.name.as_deref().map(find).transpose()? {
            Some((name, text)) if console.json => {
                console.line(json!({"name": name, "summary": summary(text), "spec": text}))?;
            }
            Some((_, text)) => console.write(text)?,
            None if console.json => {
                console.lines(GALLERY.iter().map(|(name, text)| json!({"name": name, "summary": summary(text)})))?;
            }
            None => {
                let width = names().map(str::len).max().unwrap_or(0);
                console.lines(GALLERY.iter().map(|(name, text)| format!("{name:width$}  {}", summary(text))))?;
            }
        }
        Ok(Verdict::Answered)
    }
}

fn find(given: &str) -> Result<(&'static str, &'static str), Problem> {
    let name = given.to_lowercase().replace('-', "_");
    let name = name.strip_suffix(".maze").unwrap_or(&name);
    GALLERY.iter().copied().find(|example| example.0.replace('-', "_") == name).ok_or_else(|| {
        let help = closest(name, names())
            .map_or("`maze examples` lists them".to_owned(), |close| format!("did you mean `{close}`?"));
        Problem::new(Code::Usage, format!("there is no example `{given}`")).help(help)
    })
}

/// The first sentence of the opening comment.
fn summary(spec: &str) -> String {
    let comment: Vec<&str> = spec.lines().map_while(|line| line.strip_prefix("//")).map(str::trim).collect();
    let mut comment = comment.join(" ");
    let end = [". ", "? "].iter().filter_map(|stop| comment.find(stop)).min();
    comment.truncate(end.map_or(comment.len(), |end| end + 1));
    comment
}
