//! The designer's report.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::Answer;
use super::level::Level;
use super::view::{LONGEST_LABEL, route_view, view};
use crate::diagnostic::shorten;
use crate::tools::analyze::{Census, Exhibit, OPPONENT_HELPS, exhibits, figures};
use crate::tools::render::{Ink, Picture, Scene};

const MOVES_LISTED: usize = 200;

pub(super) fn analyze(level: Level) -> Answer {
    let case = level.case()?;
    let explore = || {
        let scene = Scene::new(case.model()?)?;
        let census = Census::new(&scene)?;
        let figures = figures(&scene, &census).into_iter().map(|(name, items)| (name, items.join(" ")));
        let sections = exhibits(&scene, &census).into_iter().map(|(title, exhibit)| section(&scene, &title, exhibit));
        Ok(json!({
            "figures": Vec::from_iter(figures),
            "caveat": census.best_play.map(|_| OPPONENT_HELPS),
            "sections": Vec::from_iter(sections),
        }))
    };
    explore().map_err(|problem| case.error(problem))
}

fn section(scene: &Scene<'_>, title: &str, exhibit: Exhibit<'_>) -> Value {
    match exhibit {
        Exhibit::Route(journey) => {
            let labels = journey.legs.iter().take(MOVES_LISTED).map(|leg| shorten(&leg.label, LONGEST_LABEL));
            let rest = (journey.legs.len() > MOVES_LISTED).then(|| "…".to_owned());
            let moves = Vec::from_iter(labels.chain(rest));
            json!({"title": title, "moves": moves, "view": route_view(scene, journey, &journey.end)})
        }
        Exhibit::Cells(start, cells) => {
            let cells: HashSet<usize> = cells.iter().copied().collect();
            let shading = |cell: usize| cells.contains(&cell).then_some(('!', Ink::Hue(0)));
            json!({"title": title, "view": view(&Picture { shading: Some(&shading), ..Picture::new(scene, start) })})
        }
        Exhibit::State(state) => json!({"title": title, "view": view(&Picture::new(scene, state))}),
        Exhibit::Histogram(bars) => {
            json!({"title": title, "bars": Vec::from_iter(bars.iter().map(|bar| (bar.name(), bar.states)))})
        }
    }
}
