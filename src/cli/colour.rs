//! The terminal's colour for each ink.

use ratatui::crossterm::style::{Color, ContentStyle, Stylize};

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
    }
}

pub(super) fn paint(text: &str, ink: Ink) -> String {
    style(ink).apply(text).to_string()
}
