//! Tiles as codes: the int of a number board, or a character's code point.

use super::{List, Value};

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
    pub fn find(&self, wanted: &TileSet) -> Vec<usize> {
        match self {
            Self::Bytes(tiles) if tiles.len() > 256 && wanted.len() <= 8 => {
                let bytes: Vec<u8> = wanted.codes().filter_map(|code| u8::try_from(code).ok()).collect();
                let mut found = Vec::new();
                // Most blocks hold none, which `contains` sees many bytes at a time.
                for (number, block) in
                    tiles.chunks(256).enumerate().filter(|(_, block)| bytes.iter().any(|byte| block.contains(byte)))
                {
                    found.extend((0..block.len()).filter(|at| bytes.contains(&block[*at])).map(|at| number * 256 + at));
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

    pub fn distinct(&self) -> TileSet {
        match self {
            Self::Bytes(tiles) => {
                let mut shown = [false; 256];
                tiles.iter().for_each(|tile| shown[usize::from(*tile)] = true);
                (0..256).filter(|code| shown[*code as usize]).collect()
            }
            Self::Wide(tiles) => tiles.iter().copied().collect::<foldhash::HashSet<i64>>().into_iter().collect(),
        }
    }
}

/// A set of tile codes, as ascending ranges that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileSet(Vec<(i64, i64)>);

impl TileSet {
    pub fn everything() -> Self {
        Self(vec![(i64::MIN, i64::MAX)])
    }

    /// The tiles of a text, an int, or a collection of ints.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(code) => Self(vec![(*code, *code)]),
            Value::List(List::Range(low, high)) if low <= high => Self(vec![(*low, *high)]),
            _ => value.items().filter_map(|item| item.tile_code()).collect(),
        }
    }

    fn from_ranges(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(ranges)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges([&self.0[..], &other.0].concat())
    }

    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, code: i64) -> bool {
        self.0.get(self.0.partition_point(|range| range.1 < code)).is_some_and(|range| range.0 <= code)
    }

    pub fn meets(&self, other: &Self) -> bool {
        let meets = |(low, high): &(i64, i64)| {
            other.0.get(other.0.partition_point(|range| range.1 < *low)).is_some_and(|range| range.0 <= *high)
        };
        self.0.iter().any(meets)
    }

    /// The character of this set that is `tile` in the other case.
    pub fn in_other_case(&self, tile: i64) -> Option<i64> {
        let letter = char::from_u32(tile.try_into().ok()?)?;
        let others = letter.to_uppercase().take(1).chain(letter.to_lowercase().take(1));
        others.map(|other| other as i64).find(|other| *other != tile && self.contains(*other))
    }

    /// Stops counting at `u64::MAX`.
    pub fn len(&self) -> u64 {
        self.0.iter().fold(0, |sum, (low, high)| sum.saturating_add(high.abs_diff(*low)).saturating_add(1))
    }

    pub fn codes(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|(low, high)| *low..=*high)
    }

    /// As it would be written in a spec.
    pub fn quoted(&self, numbers: bool) -> String {
        match (&self.0[..], numbers) {
            ([(low, high)], true) if low < high => format!("{low}..{high}"),
            ([(only, _)], true) => only.to_string(),
            (_, true) => Value::list(self.codes().take(13).map(Value::Int).collect()).quoted(),
            _ => Value::Text(self.codes().take(100).filter_map(|code| char::from_u32(code as u32)).collect()).quoted(),
        }
    }
}

impl FromIterator<i64> for TileSet {
    fn from_iter<I: IntoIterator<Item = i64>>(codes: I) -> Self {
        Self::from_ranges(codes.into_iter().map(|code| (code, code)).collect())
    }
}
