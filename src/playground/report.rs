//! The designer's report.

use serde_json::json;

use super::Answer;
use super::level::Level;
use super::view::lines;
use crate::tools::analyze::{Census, report};
use crate::tools::render::{Look, Scene};

pub(super) fn analyze(level: Level) -> Answer {
    let case = level.case()?;
    let explore = || {
        let scene = Scene::new(case.model()?)?;
        Ok(json!({"lines": lines(&report(&scene, &Census::new(&scene)?, Look::PLAIN))}))
    };
    explore().map_err(|problem| case.error(problem))
}
