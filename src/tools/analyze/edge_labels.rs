//! The labels of the edges of a stored graph, worked out as they are asked for, and only so many.

use foldhash::HashMap;

use crate::diagnostic::Result;
use crate::engine::{Explored, LabelNumbers, Model};

/// How many one question may have worked out.
const MOST_LABELS: usize = 1_000_000;

pub(super) struct EdgeLabels<'a> {
    explored: &'a Explored<'a>,
    numbers: LabelNumbers<'a>,
    /// For each node that has been asked about, where its labels begin in `labels`.
    firsts: HashMap<u32, usize>,
    labels: Vec<u32>,
    most: usize,
}

impl<'a> EdgeLabels<'a> {
    pub fn new(model: Model<'a>, explored: &'a Explored<'a>) -> Self {
        Self {
            explored,
            numbers: LabelNumbers::new(model),
            firsts: HashMap::default(),
            labels: Vec::new(),
            most: MOST_LABELS,
        }
    }

    /// Allows as many again, for another question.
    pub fn renew(&mut self) {
        self.most = self.labels.len() + MOST_LABELS;
    }

    /// A number for the label of each of a node's moves. `None` after too many, or if a label has an error.
    pub fn of(&mut self, node: u32) -> Result<Option<&[u32]>> {
        let moves = self.explored.moves(node).len();
        if let Some(first) = self.firsts.get(&node) {
            return Ok(Some(&self.labels[*first..][..moves]));
        }
        let first = self.labels.len();
        if first + moves > self.most {
            return Ok(None);
        }
        match self.numbers.of_moves(&self.explored.state(node), moves) {
            Ok(labels) => self.labels.extend(labels),
            Err(problem) if problem.code.is_limit() => return Err(problem),
            // A label's error counts only where it is shown.
            Err(_) => return Ok(None),
        }
        self.firsts.insert(node, first);
        Ok(Some(&self.labels[first..]))
    }

    pub fn number(&self, text: &str) -> u32 {
        self.numbers.number(text.to_owned())
    }

    pub fn text(&self, label: u32) -> String {
        self.numbers.text(label)
    }
}
