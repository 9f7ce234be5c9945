//! Pictures and styled text, as the page takes them.

use serde_json::{Value, json};

use crate::tools::render::{Ink, Line, Picture, unsolved_svg};

pub(super) fn view(picture: &Picture<'_>) -> Value {
    let scene = picture.scene;
    json!({
        "svg": unsolved_svg(scene, &|_| None, &[], &[]),
        "readings": scene.readings(picture.state),
        "legend": lines(&scene.legend()),
    })
}

pub(super) fn lines(lines: &[Line]) -> Value {
    let span = |(text, ink): &(String, Ink)| json!([text, ink_name(*ink)]);
    lines.iter().map(|line| Value::from_iter(line.spans().iter().map(span))).collect()
}

pub(super) fn ink_name(ink: Ink) -> &'static str {
    match ink {
        Ink::Plain => "plain",
        Ink::Faint | Ink::Wall => "faint",
        Ink::Strong => "strong",
        Ink::Goal => "goal",
        Ink::Good => "good",
        Ink::Bad => "bad",
        Ink::Hue(_) | Ink::Chosen(_) => "hue",
    }
}
