//! Tiles as codes: the int of a number board, or a character's code point.

use memchr::memchr;

use super::IntervalSet;
use crate::diagnostic::{quoted_elements, quoted_text};

/// The tiles of a board in reading order. Most boards need one byte for each.
#[derive(Clone, Debug)]
pub(crate) enum Tiles {
    Bytes(Vec<u8>),
    Wide(Vec<i64>),
}

impl Default for Tiles {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Tiles {
    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(tiles) => tiles.len(),
            Self::Wide(tiles) => tiles.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> i64 {
        match self {
            Self::Bytes(tiles) => tiles[index].into(),
            Self::Wide(tiles) => tiles[index],
        }
    }

    #[inline]
    pub fn push(&mut self, tile: i64) {
        match (&mut *self, u8::try_from(tile)) {
            (Self::Bytes(tiles), Ok(byte)) => tiles.push(byte),
            (Self::Bytes(tiles), Err(_)) => {
                *self = Self::Wide(tiles.iter().map(|byte| i64::from(*byte)).chain([tile]).collect())
            }
            (Self::Wide(tiles), _) => tiles.push(tile),
        }
    }

    pub fn extend_from_bytes(&mut self, bytes: &[u8]) {
        match self {
            Self::Bytes(tiles) => tiles.extend_from_slice(bytes),
            Self::Wide(tiles) => tiles.extend(bytes.iter().map(|byte| i64::from(*byte))),
        }
    }

    /// `function` of each tile. It is asked once for each byte, rather than for each cell.
    pub fn map<T: Copy>(&self, function: impl Fn(i64) -> T) -> Vec<T> {
        match self {
            Self::Bytes(tiles) if tiles.len() > 256 => {
                let table: [T; 256] = std::array::from_fn(|byte| function(byte as i64));
                tiles.iter().map(|tile| table[usize::from(*tile)]).collect()
            }
            _ => (0..self.len()).map(|index| function(self.get(index))).collect(),
        }
    }

    /// The indices of the cells that show one of `wanted`, ascending.
    pub fn find(&self, wanted: &IntervalSet) -> Vec<usize> {
        match self {
            Self::Bytes(tiles) if tiles.len() > 256 && wanted.len() <= 8 => {
                let bytes: Vec<u8> = wanted.iter().filter_map(|code| u8::try_from(code).ok()).collect();
                let mut found = Vec::new();
                // Most blocks hold none, which `memchr` sees many bytes at a time.
                for (number, block) in tiles.chunks(256).enumerate() {
                    if bytes.iter().any(|byte| memchr(*byte, block).is_some()) {
                        let inside = (0..block.len()).filter(|at| bytes.contains(&block[*at]));
                        found.extend(inside.map(|at| number * 256 + at));
                    }
                }
                found
            }
            _ => (0..self.len()).filter(|index| wanted.contains(self.get(*index))).collect(),
        }
    }

    /// The least code and the greatest.
    pub fn span(&self) -> (i64, i64) {
        match self {
            Self::Bytes(tiles) => {
                (tiles.iter().copied().min().unwrap_or(0).into(), tiles.iter().copied().max().unwrap_or(0).into())
            }
            Self::Wide(tiles) => (tiles.iter().copied().min().unwrap_or(0), tiles.iter().copied().max().unwrap_or(0)),
        }
    }

    pub fn distinct(&self) -> IntervalSet {
        match self {
            Self::Bytes(tiles) => {
                let mut shown = [false; 256];
                for tile in tiles {
                    shown[usize::from(*tile)] = true;
                }
                (0..256).filter(|code| shown[*code as usize]).collect()
            }
            Self::Wide(tiles) => tiles.iter().copied().collect::<foldhash::HashSet<i64>>().into_iter().collect(),
        }
    }
}

impl FromIterator<i64> for Tiles {
    fn from_iter<I: IntoIterator<Item = i64>>(codes: I) -> Self {
        let mut tiles = Self::default();
        for code in codes {
            tiles.push(code);
        }
        tiles
    }
}

/// The tile of a character board that has this code.
#[inline]
pub(crate) fn tile_char(code: i64) -> char {
    char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// A tile as it would be written in a spec.
pub(crate) fn quoted_tile(code: i64, numbers: bool) -> String {
    if numbers { code.to_string() } else { quoted_text(&tile_char(code).to_string()) }
}

/// A set of tile codes.
impl IntervalSet {
    /// The character of this set that is `tile` in the other case.
    pub fn in_other_case(&self, tile: i64) -> Option<i64> {
        let letter = char::from_u32(tile.try_into().ok()?)?;
        let others = letter.to_uppercase().take(1).chain(letter.to_lowercase().take(1));
        others.map(|other| other as i64).find(|other| *other != tile && self.contains(*other))
    }

    /// As it would be written in a spec.
    pub fn quoted(&self, numbers: bool) -> String {
        if !numbers {
            let text: String = self.iter().take(100).filter_map(|code| char::from_u32(code as u32)).collect();
            return quoted_text(&text);
        }
        match self.ranges() {
            [(low, high)] if low < high => format!("{low}..{high}"),
            [(only, _)] => only.to_string(),
            _ => format!("[{}]", quoted_elements(self.iter(), |code| code.to_string())),
        }
    }
}
