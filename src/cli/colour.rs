//! The terminal's colour for each ink.

use std::sync::LazyLock;

use ratatui::crossterm::style::{Color, ContentStyle, Stylize};

use crate::language::value::Rgb;
use crate::tools::render::Ink;

const HUES: [Color; 6] =
    [Color::DarkCyan, Color::DarkYellow, Color::DarkMagenta, Color::Blue, Color::Red, Color::DarkGreen];

pub(super) fn style(ink: Ink) -> ContentStyle {
    let plain = ContentStyle::new();
    match ink {
        Ink::Plain => plain,
        Ink::Faint => plain.dim(),
        Ink::Strong => plain.bold(),
        Ink::Wall => plain.grey().on_dark_grey(),
        Ink::Goal => plain.black().on_dark_green(),
        Ink::Good => plain.dark_green().bold(),
        Ink::Bad => plain.dark_red().bold(),
        Ink::Hue(hue) => plain.with(HUES[hue % HUES.len()]).bold(),
        Ink::Chosen(hue) => style(Ink::Hue(hue)).reverse(),
        Ink::Cursor => plain.bold().reverse(),
        Ink::Painted { front, back } => {
            ContentStyle { background_color: back.map(nearest), ..plain.with(nearest(front)).bold() }
        }
    }
}

/// Only a terminal that says so gets the exact colour. Others get one of the cube of 216 that they all have.
fn nearest(Rgb([r, g, b]): Rgb) -> Color {
    static IS_EXACT: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("COLORTERM").is_some_and(|value| value == "truecolor" || value == "24bit"));
    // The cube's levels are 0, and then 95 to 255 in steps of 40.
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    if *IS_EXACT { Color::Rgb { r, g, b } } else { Color::AnsiValue(16 + 36 * level(r) + 6 * level(g) + level(b)) }
}

pub(super) fn paint(text: &str, ink: Ink) -> String {
    style(ink).apply(text).to_string()
}
