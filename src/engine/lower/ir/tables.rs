//! Tables that compiled code reads.

use std::sync::Arc;

use super::{Builder, Id, Node, Range};
use crate::language::eval::{Instance, Map, Tiles};

/// The board's own tables are not copied.
#[derive(Clone, Debug)]
pub(crate) enum Table {
    Bytes(Vec<u8>),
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

#[derive(Clone, Copy)]
pub(crate) enum Elements<'a> {
    U8(&'a [u8]),
    U32(&'a [u32]),
    I64(&'a [i64]),
}

impl Elements<'_> {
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

    fn get(self, index: usize) -> i64 {
        match self {
            Self::U8(all) => all[index].into(),
            Self::U32(all) => all[index].into(),
            Self::I64(all) => all[index],
        }
    }
}

impl Table {
    pub fn elements<'a>(&'a self, instance: &'a Instance) -> Elements<'a> {
        let of_tiles = |tiles: &'a Tiles| match tiles {
            Tiles::Bytes(tiles) => Elements::U8(tiles),
            Tiles::Wide(tiles) => Elements::I64(tiles),
        };
        let elements = || -> Option<Elements<'a>> {
            Some(match self {
                Self::Bytes(all) => Elements::U8(all),
                Self::Ints(all) => Elements::I64(all),
                Self::Tiles => of_tiles(&instance.board().ok()?.tiles),
                Self::Fences => Elements::U8(&instance.board().ok()?.fences),
                Self::Open => Elements::U8(&instance.walls().ok()?.open),
                Self::Exits => Elements::U8(instance.walls().ok()?.exits(instance.board().ok()?)),
                Self::Map(map) => match &**map {
                    Map::Steps { steps, .. } => Elements::U32(steps),
                    Map::Grid { tiles, .. } => of_tiles(tiles),
                    Map::Entries(_) => return None,
                },
            })
        };
        elements().expect("a table is made only of what has been worked out")
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Ints(a), Self::Ints(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => Arc::ptr_eq(a, b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Builder {
    /// The number by which `load` knows the table.
    pub fn table(&mut self, table: Table) -> usize {
        self.tables.iter().position(|other| other.is(&table)).unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        })
    }

    pub fn table_len(&self, table: usize, instance: &Instance) -> usize {
        self.tables[table].elements(instance).len()
    }

    /// An element of a table, all of which lie in `range`. An index that is not proved to be inside is clamped.
    pub fn load(&mut self, table: usize, index: Id, range: Range, instance: &Instance) -> Id {
        let elements = self.tables[table].elements(instance);
        match self.value(index) {
            Some(index) => self.constant(elements.get(index.clamp(0, elements.len() as i64 - 1) as usize)),
            None => self.load_unfolded(table, index, range, instance),
        }
    }

    pub fn load_unfolded(&mut self, table: usize, index: Id, range: Range, instance: &Instance) -> Id {
        let index = self.clamped(index, self.table_len(table, instance) as i64 - 1);
        self.intern(Node::Load(table, index), range)
    }

    /// `values[index - first]`. Where `None` stands, the index never is.
    pub fn lookup(&mut self, index: Id, first: i64, values: &[Option<i64>], instance: &Instance) -> Id {
        let known =
            || values.iter().enumerate().filter_map(|(position, value)| Some((first + position as i64, (*value)?)));
        let Some((start, base)) = known().next() else { return self.constant(0) };
        let range = known().fold((base, base), |range, (_, value)| (range.0.min(value), range.1.max(value)));
        let slope =
            known().nth(1).and_then(|(at, value)| value.checked_sub(base)?.checked_div(at - start)).unwrap_or(0);
        let is_line = known()
            .all(|(at, value)| slope.checked_mul(at - start).and_then(|rise| rise.checked_add(base)) == Some(value));
        // A few points often lie on a line by chance, and code that does not depend on that is shared between cases.
        if is_line && (slope.abs() <= 1 || known().count() > 4) {
            let scaled = self.multiply(index, slope);
            let value = self.add(scaled, base.wrapping_sub(slope.wrapping_mul(start)));
            return if range.0 >= 0 && range.1 <= 1 { self.and(value, 1) } else { value };
        }
        let mut ones = known().filter(|(_, value)| *value == 1);
        if let ((0, 1), Some((only, _)), None) = (range, ones.next(), ones.next()) {
            return self.equal(index, only);
        }
        let (padding, index) =
            if (0..256).contains(&first) { (first as usize, index) } else { (0, self.subtract(index, first)) };
        let all = std::iter::repeat_n(base, padding).chain(values.iter().map(|value| value.unwrap_or(base)));
        let table = if range.0 >= 0 && range.1 < 256 {
            Table::Bytes(all.map(|value| value as u8).collect())
        } else {
            Table::Ints(all.collect())
        };
        let table = self.table(table);
        self.load(table, index, range, instance)
    }
}
