//! Loads what the page sends. A spec may be a stranger's, so it reads no files and always has limits.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::abi::post;
use crate::diagnostic::{Code, Error, Problem, Source};
use crate::engine::{Case, Input, Settings, Spec};
use crate::language::check::LoadOptions;
use crate::meter::{Limits, Observer, Progress};
use crate::platform::Stopwatch;

/// What reports call the two texts. They are the names of the page's panes.
pub(super) const SPEC_NAME: &str = "spec";
pub(super) const INPUT_NAME: &str = "input";

const PROGRESS_MILLISECONDS: u64 = 100;

pub(super) fn load_options() -> LoadOptions {
    LoadOptions { forbid_files: true, ..LoadOptions::default() }
}

pub(super) fn load(spec: &str) -> Result<Spec, Error> {
    Spec::new(Source::new(SPEC_NAME, spec), None, &load_options())
}

/// A spec that reads nothing is given nothing, whatever is left in the input pane.
pub(super) fn input_for(spec: &Spec, text: &str) -> Input {
    if spec.program.input.is_some() { Input::new(Source::new(INPUT_NAME, text)) } else { Input::none() }
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(super) struct Allowance {
    seconds: Option<u64>,
    megabytes: u32,
}

impl Allowance {
    pub fn settings(self) -> Settings {
        let limits = Limits {
            time: self.seconds.map(Duration::from_secs),
            memory: Some(u64::from(self.megabytes) << 20),
            progress: Some(progress_poster()),
            states: None,
        };
        Settings { limits, ..Settings::default() }
    }
}

fn progress_poster() -> Observer {
    let (stopwatch, last) = (Stopwatch::start(), AtomicU64::new(0));
    Arc::new(move |progress: Progress| {
        let now = stopwatch.elapsed().as_millis() as u64;
        if now >= last.load(Relaxed) + PROGRESS_MILLISECONDS {
            last.store(now, Relaxed);
            post(&json!({"states": progress.states(), "leastCost": progress.least_cost}).to_string());
        }
        ControlFlow::Continue(())
    })
}

/// One case of a spec's input.
#[derive(Clone, Deserialize, PartialEq)]
pub(super) struct Level {
    pub spec: String,
    pub input: String,
    /// From 0.
    pub level: usize,
    pub limits: Allowance,
}

thread_local! {
    static LATEST: RefCell<Option<(Level, Rc<Case>)>> = const { RefCell::new(None) };
}

impl Level {
    pub fn case(&self) -> Result<Case, Error> {
        let spec = load(&self.spec)?;
        let cases = spec.read(&input_for(&spec, &self.input), &self.limits.settings())?;
        if self.level >= cases.len() {
            return Err(no_level().into());
        }
        Ok(cases.take(self.level))
    }

    /// The same for one of many small requests, which share the case. Each has the whole of the time limit.
    pub fn kept_case(&self) -> Result<Rc<Case>, Error> {
        let case = match LATEST.take() {
            Some((level, case)) if level == *self && !case.instance.meter.has_interrupted() => case,
            _ => Rc::new(self.case()?),
        };
        case.instance.meter.restart();
        LATEST.set(Some((self.clone(), case.clone())));
        Ok(case)
    }
}

pub(super) fn no_level() -> Problem {
    Problem::new(Code::Input, "the input has no such level").help("put a level in the input pane")
}
