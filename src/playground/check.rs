//! What follows every edit: the problems of the spec and its input, its levels, and the start of one.

use serde_json::{Value, json};

use super::Answer;
use super::level::{Level, input_for, load, no_level};
use super::problems::problem;
use super::view::view;
use crate::diagnostic::{Error, Report};
use crate::engine::Spec;
use crate::tools::render::{Picture, Scene};

/// More than anyone would scroll through.
const LEVELS_OFFERED: usize = 2_000;

/// As much as could be found out before the first error.
#[derive(Default)]
struct Findings {
    warnings: Vec<Report>,
    outline: Value,
    titles: Vec<String>,
    levels: usize,
    /// The one that was asked for, or else the last.
    level: usize,
    view: Value,
}

pub(super) fn check(level: Level) -> Answer {
    let mut found = Findings::default();
    let error = found.examine(&level).err();
    let reports = error.iter().flat_map(Error::reports).chain(&found.warnings);
    Ok(json!({
        "problems": Vec::from_iter(reports.map(problem)),
        "outline": found.outline,
        "titles": found.titles,
        "levels": found.levels,
        "level": found.level,
        "view": found.view,
    }))
}

impl Findings {
    fn examine(&mut self, wanted: &Level) -> Result<(), Error> {
        let spec = load(&wanted.spec)?;
        self.warnings.clone_from(&spec.warnings);
        self.outline = outline(&spec);

        let cases = spec.read(&input_for(&spec, &wanted.input), &wanted.limits.settings())?;
        self.warnings.extend(spec.warnings_for(&cases));
        self.levels = cases.len();
        let mut chosen = None;
        for (position, case) in cases.one_by_one().take(LEVELS_OFFERED).enumerate() {
            self.titles.push(case.instance.title.clone().unwrap_or_default());
            if position <= wanted.level {
                (self.level, chosen) = (position, Some(case));
            }
        }

        let case = chosen.ok_or_else(no_level)?;
        let scene = case.validate().and_then(|()| Scene::new(case.model()?)).map_err(|problem| case.error(problem))?;
        self.view = view(&Picture::new(&scene, &scene.first_start()));
        Ok(())
    }
}

fn outline(spec: &Spec) -> Value {
    let program = &spec.program;
    let inputs = program.examples.iter().filter_map(|example| Some(&*example.input.as_ref()?.text));
    json!({
        "readsInput": program.input.is_some(),
        "hasGoal": program.goal.is_some(),
        "exampleInputs": Vec::from_iter(inputs),
    })
}
