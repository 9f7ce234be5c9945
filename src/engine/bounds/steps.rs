//! What the operators say about single pieces, for a tool that cannot look at every state.

use super::Setting;
use super::analysis::{Analysis, Progress};
use super::parts::Source;
use crate::diagnostic::Result;

/// Grounding gets as many steps as it would beside a search that has generated this many states.
const WORK: u64 = 1 << 26;

/// A move takes a piece from one cell to another. Either may be `ABSENT`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PieceStep {
    /// The first of the pieces that it is interchangeable with.
    pub class: usize,
    pub from: u32,
    pub to: u32,
}

pub(crate) fn piece_steps(setting: Setting<'_>) -> Result<Option<Vec<PieceStep>>> {
    let Some(layout) = setting.goal.puzzle.layout() else { return Ok(None) };
    let mut progress = Analysis::begin(setting, layout)?;
    while let Progress::Unfinished(analysis) = progress {
        let Some((parts, operators)) = analysis.grounded_moves() else {
            progress = analysis.advance(setting, layout, WORK)?;
            continue;
        };
        let mut steps = Vec::new();
        for token in operators.flat_map(|operator| &operator.tokens).filter(|token| token.from != token.to) {
            if let Source::Pieces { pieces, .. } = &parts.kinds[token.kind].source {
                steps.push(PieceStep { class: pieces.start, from: token.from, to: token.to });
            }
        }
        return Ok(Some(steps));
    }
    Ok(None)
}
