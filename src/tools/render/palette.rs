//! The colours that drawings choose for themselves.

use super::Ink;
use crate::language::value::Rgb;

/// For pieces. The first six stay apart for people who confuse red and green, and white can be read on all.
const HUES: [u32; 12] = [
    0x1971c2, 0xe8590c, 0x9c36b5, 0x0c8599, 0xc2255c, 0x846358, 0xb08900, 0x5f3dc4, 0x2b8a3e, 0x087f5b, 0x364fc7,
    0x5c940d,
];
/// For tiles. Black can be read on all, and none is the green of a goal.
const FILLS: [u32; 8] = [0xffd43b, 0x74c0fc, 0xff8787, 0xda77f2, 0x38d9a9, 0xffa94d, 0xc5a58a, 0xfcc2d7];
pub(super) const BLACK: Rgb = Rgb::hex(0x111111);
pub(super) const WHITE: Rgb = Rgb::hex(0xffffff);
const GREY: Rgb = Rgb::hex(0x868e96);

/// The colour of something that stands on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tint {
    /// Chosen here, so a terminal may use one of its own.
    Hue(usize),
    Exact(Rgb),
}

impl Tint {
    pub fn rgb(self) -> Rgb {
        match self {
            Self::Hue(hue) => Rgb::hex(HUES[hue % HUES.len()]),
            Self::Exact(colour) => colour,
        }
    }

    /// A terminal may be black or white, so a colour near either gets a grey ground.
    pub fn ink(self) -> Ink {
        match self {
            Self::Hue(hue) => Ink::Hue(hue),
            Self::Exact(front) => {
                Ink::Painted { front, back: (!(25..235).contains(&brightness(front))).then_some(GREY) }
            }
        }
    }
}

/// The colour of one of `count` kinds of tile. Many kinds get a rainbow, so that their order shows.
pub(super) fn tile_fill(position: usize, count: usize) -> Rgb {
    if count <= FILLS.len() {
        return Rgb::hex(FILLS[position]);
    }
    let colour = csscolorparser::Color::from_hsla(320.0 * position as f32 / count as f32, 0.8, 0.76, 1.0);
    let [red, green, blue, _] = colour.to_rgba8();
    Rgb([red, green, blue])
}

/// From 0 to 255, as the eye weighs the channels.
pub(super) fn brightness(Rgb([red, green, blue]): Rgb) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

/// Black or white.
pub(super) fn legible_on(back: Rgb) -> Rgb {
    if brightness(back) > 140 { BLACK } else { WHITE }
}

impl Ink {
    /// The colour that a picture gives it, if it has one of its own.
    #[cfg(feature = "playground")]
    pub(crate) fn rgb(self) -> Option<Rgb> {
        match self {
            Self::Hue(hue) | Self::Chosen(hue) => Some(Tint::Hue(hue).rgb()),
            Self::Painted { front, .. } => Some(front),
            Self::Plain
            | Self::Faint
            | Self::Strong
            | Self::Wall
            | Self::Goal
            | Self::Good
            | Self::Bad
            | Self::Cursor => None,
        }
    }

    /// The same on a coloured ground, as far as it can be read there.
    pub(super) fn on(self, back: Rgb) -> Self {
        let front = match self {
            Self::Chosen(_) | Self::Cursor => return self,
            Self::Hue(hue) => Some(Tint::Hue(hue).rgb()),
            Self::Painted { front, .. } => Some(front),
            Self::Plain | Self::Faint | Self::Strong | Self::Wall | Self::Goal | Self::Good | Self::Bad => None,
        };
        let front = front.filter(|front| brightness(*front).abs_diff(brightness(back)) > 60);
        Self::Painted { front: front.unwrap_or(legible_on(back)), back: Some(back) }
    }

    /// Text that only shows where there is no colour.
    pub(super) fn swatch(colour: Rgb) -> Self {
        Self::Painted { front: colour, back: Some(colour) }
    }
}
