//! Tables that compiled code reads.

use std::mem::discriminant;
use std::sync::Arc;

use super::{Id, Interval, IrBuilder, NodeKind, ZERO};
use crate::language::board::Tiles;
use crate::language::eval::{Instance, Map};

/// The board's own tables are not copied.
#[derive(Clone, Debug)]
pub(crate) enum Table {
    Bytes(Vec<u8>),
    Positions(Vec<u32>),
    Ints(Vec<i64>),
    Tiles,
    Open,
    Exits,
    Fences,
    /// The steps or the tiles of a map from cells.
    Map(Arc<Map>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Width {
    U8,
    U32,
    I64,
}

impl Width {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U32 => 4,
            Self::I64 => 8,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Elements<'a> {
    U8(&'a [u8]),
    U32(&'a [u32]),
    I64(&'a [i64]),
}

impl<'a> Elements<'a> {
    fn of_tiles(tiles: &'a Tiles) -> Self {
        match tiles {
            Tiles::Bytes(tiles) => Self::U8(tiles),
            Tiles::Wide(tiles) => Self::I64(tiles),
        }
    }

    pub fn width(self) -> Width {
        match self {
            Self::U8(_) => Width::U8,
            Self::U32(_) => Width::U32,
            Self::I64(_) => Width::I64,
        }
    }

    fn len(self) -> usize {
        match self {
            Self::U8(all) => all.len(),
            Self::U32(all) => all.len(),
            Self::I64(all) => all.len(),
        }
    }

    pub(super) fn get(self, index: usize) -> i64 {
        match self {
            Self::U8(all) => all[index].into(),
            Self::U32(all) => all[index].into(),
            Self::I64(all) => all[index],
        }
    }
}

impl Table {
    pub fn elements<'a>(&'a self, instance: &'a Instance) -> Elements<'a> {
        self.try_elements(instance).expect("a table is made only of what has been worked out")
    }

    fn try_elements<'a>(&'a self, instance: &'a Instance) -> Option<Elements<'a>> {
        Some(match self {
            Self::Bytes(all) => Elements::U8(all),
            Self::Positions(all) => Elements::U32(all),
            Self::Ints(all) => Elements::I64(all),
            Self::Tiles => Elements::of_tiles(&instance.board().ok()?.tiles),
            Self::Fences => Elements::U8(instance.board().ok()?.fences.as_bytes()),
            Self::Open => Elements::U8(&instance.walls().ok()?.open),
            Self::Exits => Elements::U8(instance.walls().ok()?.exits(instance.board().ok()?)),
            Self::Map(map) => match &**map {
                Map::Steps { steps, .. } => Elements::U32(steps),
                Map::Grid { tiles, .. } => Elements::of_tiles(tiles),
                Map::Entries(_) | Map::Hashed(_) => return None,
            },
        })
    }

    fn is(&self, other: &Self) -> bool {
        match self {
            Self::Bytes(own) => matches!(other, Self::Bytes(other) if own == other),
            Self::Positions(own) => matches!(other, Self::Positions(other) if own == other),
            Self::Ints(own) => matches!(other, Self::Ints(other) if own == other),
            Self::Map(own) => matches!(other, Self::Map(other) if Arc::ptr_eq(own, other)),
            Self::Tiles | Self::Open | Self::Exits | Self::Fences => discriminant(self) == discriminant(other),
        }
    }
}

impl IrBuilder<'_> {
    /// The number by which `load` knows the table.
    pub fn table(&mut self, table: Table) -> usize {
        if let Some(known) = self.tables.iter().position(|other| other.is(&table)) {
            return known;
        }
        self.tables.push(table);
        self.tables.len() - 1
    }

    fn table_len(&self, table: usize) -> usize {
        self.tables[table].elements(self.instance).len()
    }

    /// An element of a table, all of which lie in `range`. An index that is not proved to be inside is clamped.
    pub fn load(&mut self, table: usize, index: Id, range: Interval) -> Id {
        let Some(index) = self.value(index) else { return self.load_unfolded(table, index, range) };
        let elements = self.tables[table].elements(self.instance);
        self.constant(elements.get(index.clamp(0, elements.len() as i64 - 1) as usize))
    }

    pub fn load_unfolded(&mut self, table: usize, index: Id, range: Interval) -> Id {
        let index = self.clamped(index, self.table_len(table));
        self.intern(NodeKind::Load(table, index), range)
    }

    /// `values[index - first]`. Where `None` stands, the index never is.
    pub fn lookup(&mut self, index: Id, first: i64, values: &[Option<i64>]) -> Id {
        let points = values.iter().enumerate().filter_map(|(offset, value)| Some((first + offset as i64, (*value)?)));
        let Some((start, base)) = points.clone().next() else { return ZERO };
        let range = points.clone().fold(Interval::point(base), |range, (_, value)| range.hull(Interval::point(value)));
        // A few points often lie on a line by chance, and code that does not depend on that is shared between cases.
        if let Some(slope) = slope(points.clone())
            && (slope.unsigned_abs() <= 1 || points.clone().count() > 4)
        {
            let scaled = self.multiply(index, slope);
            let value = self.add(scaled, base.wrapping_sub(slope.wrapping_mul(start)));
            return if range.is_within(Interval::BOOL) { self.and(value, 1) } else { value };
        }
        let mut ones = points.filter(|(_, value)| *value == 1);
        if range == Interval::BOOL
            && let (Some((only, _)), None) = (ones.next(), ones.next())
        {
            return self.equal(index, only);
        }
        // A little padding saves a subtraction.
        let padding = if (0..256).contains(&first) { first } else { 0 };
        let index = if padding == first { index } else { self.subtract(index, first) };
        let all = std::iter::repeat_n(base, padding as usize).chain(values.iter().map(|value| value.unwrap_or(base)));
        let table = if range.is_within(Interval::new(0, 255)) {
            Table::Bytes(all.map(|value| value as u8).collect())
        } else {
            Table::Ints(all.collect())
        };
        let table = self.table(table);
        self.load(table, index, range)
    }
}

/// The slope of the line through the points, if they lie on one.
fn slope(mut points: impl Iterator<Item = (i64, i64)>) -> Option<i64> {
    let (start, base) = points.next()?;
    let Some(second) = points.next() else { return Some(0) };
    let slope = second.1.checked_sub(base)? / (second.0 - start);
    let height = |at: i64| slope.checked_mul(at - start)?.checked_add(base);
    std::iter::once(second).chain(points).all(|(at, value)| height(at) == Some(value)).then_some(slope)
}
