//! Maps: known ones of any size, and small ones that a move builds.

use super::Lowering;
use super::ir::{Lowered, TRUE};
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, Symbol};
use crate::language::eval::{Domain, Map, Value};

/// The most entries of a map that is built or changed.
const MOST_ENTRIES: usize = 128;

/// An entry, which is there only if a condition holds: its key, and its value.
type Entry = (GuardedItem, Symbol);

impl Lowering<'_> {
    pub(super) fn map_of(&mut self, pairs: Vec<GuardedItem>) -> Option<Symbol> {
        let mut entries = Vec::new();
        for pair in pairs {
            entries.push(GuardedItem::new(pair.present, Symbol::Tuple(self.all_parts(&pair.value)?.into())));
        }
        (entries.len() <= MOST_ENTRIES).then(|| Symbol::Map(Symbol::list(entries).into()))
    }

    /// The list that `Symbol::Map` holds.
    pub(super) fn pairs(&mut self, map: &Symbol) -> Option<Symbol> {
        match map {
            Symbol::Map(pairs) => Some(Symbol::clone(pairs)),
            Symbol::Constant(Value::Map(known)) if known.len() <= MOST_ENTRIES => {
                let pair = |entry| GuardedItem::always(Symbol::Tuple(<[Value; 2]>::from(entry).map(Symbol::of).into()));
                Some(Symbol::list(known.entries().map(pair).collect()))
            }
            _ => None,
        }
    }

    fn entries(&mut self, map: &Symbol) -> Option<Vec<Entry>> {
        let pairs = self.pairs(map)?;
        let entry = |pair: GuardedItem| match &pair.value {
            Symbol::Tuple(parts) => Some((GuardedItem::new(pair.present, parts[0].clone()), parts[1].clone())),
            _ => None,
        };
        self.items(&pairs)?.into_iter().map(entry).collect()
    }

    /// As a set.
    pub(super) fn keys(&mut self, map: &Symbol) -> Option<Symbol> {
        Some(Symbol::bag(self.entries(map)?.into_iter().map(|entry| entry.0).collect()))
    }

    /// `map[key]`.
    pub(super) fn look_up(&mut self, map: &Symbol, key: &Symbol) -> Compiled {
        let entry = match map {
            Symbol::Constant(Value::Map(known)) => match &**known {
                Map::Entries(_) | Map::Hashed(_) => self.look_in_known(known, key)?,
                Map::Steps { .. } | Map::Grid { .. } => self.look_in_map(known, key)?,
            },
            Symbol::Pick(maps) => {
                let (is_key, position) = self.position_in_tabled(map, key)?;
                let values = maps.values().filter_map(|map| if let Value::Map(map) = map { Some(map) } else { None });
                let values = values.flat_map(|map| map.entries()).map(|(_, value)| value);
                GuardedItem::new(is_key, Symbol::Pick(Pick::among(position, values)))
            }
            _ => {
                let candidates = self.candidates(map, key)?;
                return Some(self.first_or_missing(&candidates));
            }
        };
        Some(self.missing_unless(entry.present).map(|()| entry.value))
    }

    fn look_in_known(&mut self, map: &Map, key: &Symbol) -> Option<GuardedItem> {
        let (keys, values): (Vec<Value>, Vec<Value>) = map.entries().unzip();
        let (is_key, position) = self.encoded(&Domain::of(&Value::sorted_set(keys)), key)?;
        Some(GuardedItem::new(is_key, Symbol::Pick(Pick::among(position, values))))
    }

    /// The values that have been given for `key`, the latest first.
    pub(super) fn candidates(&mut self, map: &Symbol, key: &Symbol) -> Option<Vec<GuardedItem>> {
        let mut candidates = Vec::new();
        for (own, value) in self.entries(map)?.into_iter().rev() {
            let is_same = self.equal(key, &own.value)?;
            candidates.push(GuardedItem::new(self.ir.and(own.present, is_same), value));
        }
        Some(candidates)
    }

    /// `map` after `map[key] = value`.
    pub(super) fn with_entry(&mut self, map: &Symbol, key: &Symbol, value: &Symbol) -> Option<Symbol> {
        let mut pairs = Vec::new();
        for (own, old) in self.entries(map)? {
            if self.equal(key, &own.value)? != TRUE {
                pairs.push(GuardedItem::new(own.present, Symbol::Tuple([own.value, old].into())));
            }
        }
        pairs.push(GuardedItem::always(Symbol::Tuple([key.clone(), value.clone()].into())));
        self.map_of(pairs)
    }

    pub(super) fn map_values(&mut self, map: &Symbol) -> Option<Symbol> {
        let mut values = Vec::new();
        for key in self.items(map)? {
            let candidates = self.candidates(map, &key.value)?;
            values.push(GuardedItem::new(key.present, self.first_of(&candidates)?));
        }
        Some(Symbol::list(values))
    }

    pub(super) fn need_map(&mut self, pairs: Vec<GuardedItem>) -> Lowered<Symbol> {
        let map = self.map_of(pairs);
        self.needed(map)
    }
}
