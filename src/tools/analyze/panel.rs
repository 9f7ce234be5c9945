//! The drawings that go with the reasons why there is no solution.

use std::collections::BTreeMap;

use crate::language::eval::State;
use crate::tools::render::{Ink, Picture, Scene, Shading};

/// A mark, its ink, and what it stands for.
pub(crate) type KeyEntry = (char, Ink, String);

pub(super) const REACHED: (char, Ink) = ('+', Ink::Hue(0));
pub(super) const NEAREST: (char, Ink) = ('!', Ink::Bad);
pub(super) const STOPPED: (char, Ink) = ('⊘', Ink::Bad);
pub(super) const STRANDED: (char, Ink) = ('×', Ink::Bad);
pub(super) const NEVER: (char, Ink) = ('?', Ink::Bad);
pub(super) const WRONG: (char, Ink) = ('≠', Ink::Bad);

pub(crate) struct Panel {
    pub title: String,
    pub state: State,
    /// The cells to keep in view, the most important first.
    pub focus: Vec<usize>,
    /// Whether it is about a start's board, so that budgets and vars add nothing.
    pub is_map: bool,
    /// For each cell, whether it is `REACHED`. It may be empty.
    pub(super) region: Vec<bool>,
    marks: BTreeMap<usize, (char, Ink)>,
}

impl Panel {
    pub(super) fn new(title: String, state: State) -> Self {
        Self { title, state, focus: Vec::new(), is_map: false, region: Vec::new(), marks: BTreeMap::new() }
    }

    pub fn shade(&self, cell: usize) -> Option<(char, Ink)> {
        self.marks.get(&cell).copied().or((self.region.get(cell) == Some(&true)).then_some(REACHED))
    }

    /// `shading` is what calls `shade`.
    pub fn picture<'a>(&'a self, scene: &'a Scene<'a>, shading: Shading<'a>) -> Picture<'a> {
        Picture { shading: Some(shading), focus: self.focus.clone(), ..Picture::new(scene, &self.state) }
    }

    pub(super) fn is_marked(&self, cell: usize) -> bool {
        self.marks.contains_key(&cell)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.marks.is_empty() && self.region.is_empty()
    }

    /// Marks those of `cells` that have no mark yet, and adds the mark to `key` if there are any.
    pub(super) fn mark(&mut self, cells: &[usize], (mark, ink): (char, Ink), meaning: &str, key: &mut Vec<KeyEntry>) {
        let fresh = Vec::from_iter(cells.iter().copied().filter(|cell| !self.is_marked(*cell)));
        if !fresh.is_empty() && key.iter().all(|entry| entry.0 != mark) {
            key.push((mark, ink, meaning.to_owned()));
        }
        self.focus.extend(fresh.first());
        self.marks.extend(fresh.into_iter().map(|cell| (cell, (mark, ink))));
    }
}
