//! Pictures and styled text, as the page takes them.

use serde_json::{Value, json};

use crate::language::eval::State;
use crate::tools::render::{Ink, Journey, Line, Picture, Scene, Trail, state_svg};

/// Of a label of a move.
pub(super) const LONGEST_LABEL: usize = 60;

pub(super) fn view(picture: &Picture<'_>) -> Value {
    let scene = picture.scene;
    json!({
        "svg": scene.frame().map(|_| state_svg(picture)),
        "readings": scene.readings(picture.state),
        "legend": lines(&scene.legend()),
    })
}

/// `state`, with the whole route on it if that can be read.
pub(super) fn route_view(scene: &Scene<'_>, journey: &Journey, state: &State) -> Value {
    let trail = Trail::new(scene, &journey.legs);
    let trail = Some(&trail).filter(|trail| trail.is_legible(scene));
    view(&Picture { trail, ..Picture::new(scene, state) })
}

pub(super) fn lines(lines: &[Line]) -> Value {
    let span = |(text, ink): &(String, Ink)| {
        let is_swatch = matches!(ink, Ink::Painted { front, back } if *back == Some(*front));
        json!([if is_swatch { "■" } else { text }, ink_name(*ink), ink.rgb().map(|colour| colour.to_string())])
    };
    lines.iter().map(|line| Value::from_iter(line.spans().iter().map(span))).collect()
}

pub(super) fn ink_name(ink: Ink) -> &'static str {
    match ink {
        Ink::Plain => "plain",
        Ink::Faint | Ink::Wall => "faint",
        Ink::Strong | Ink::Cursor => "strong",
        Ink::Goal => "goal",
        Ink::Good => "good",
        Ink::Bad => "bad",
        Ink::Hue(_) | Ink::Chosen(_) | Ink::Painted { .. } => "hue",
    }
}
