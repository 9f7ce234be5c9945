//! Lower bounds on the cost to a goal, worked out from the spec alone.
//!
//! `ground` turns the code into operators on tokens (`parts`). `abstraction` picks the tokens that matter, `patterns` puts
//! a few of them in each `table`, and an `estimator` adds the tables up. Each stage can only add routes or lower their
//! costs, so an estimate is never too high.

mod abstraction;
mod analysis;
mod disguises;
mod estimator;
mod ground;
mod ladder;
mod operator;
mod parity;
mod parts;
mod patterns;
mod projection;
mod reach;
mod reader;
mod report;
mod steps;
mod surplus;
mod table;
#[cfg(test)]
mod tests;
mod twins;

use std::sync::Arc;

use super::graph::Heuristic;
use super::puzzle::{Probe, bits};
use crate::diagnostic::Result;
use crate::meter::Meter;
use crate::platform::Workers;
use analysis::{Analysis, Progress};
use ladder::Ladder;
use parts::Parts;
use report::Summary;
pub(crate) use report::{Obstacle, Report};
pub(crate) use steps::{PieceStep, piece_steps};

/// The search that bounds are wanted for. They hold in every state that can be reached from its starts.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub goal: Probe<'a>,
    pub starts: &'a [u64],
    pub workers: &'a Workers,
}

/// How far the bounds of one search have got.
#[derive(Default)]
pub(crate) struct Bounds {
    stage: Stage,
    pub report: Option<Report>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Untried,
    Analysing(Box<Analysis>),
    Building(Box<(Parts, Ladder)>),
    Over,
}

impl<'a> Setting<'a> {
    fn meter(self) -> &'a Meter {
        &self.goal.puzzle.instance.meter
    }
}

impl Bounds {
    /// A stronger heuristic than the last, if one is worth building for a search that has generated `work` states.
    pub fn improved(&mut self, setting: Setting<'_>, work: u64) -> Result<Option<Arc<dyn Heuristic>>> {
        self.analyse(setting, work)?;
        let Stage::Building(building) = &mut self.stage else { return Ok(None) };
        let (parts, ladder) = &mut **building;
        let Some((estimator, summary)) = ladder.climb(setting, work)? else {
            self.report.get_or_insert(Report::Prevented(Obstacle::Costly, setting.goal.expr.span));
            return Ok(None);
        };
        self.report = Some(Report::Built(summary.text(parts, &setting.goal.puzzle.instance.program)));
        Ok(Some(Arc::new(estimator)))
    }

    fn analyse(&mut self, setting: Setting<'_>, work: u64) -> Result<()> {
        let Some(layout) = setting.goal.puzzle.layout() else { return Ok(()) };
        let mut progress = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Untried => Analysis::begin(setting, layout)?,
            Stage::Analysing(analysis) => Progress::Unfinished(analysis),
            later @ (Stage::Building(_) | Stage::Over) => {
                self.stage = later;
                return Ok(());
            }
        };
        (self.stage, self.report) = loop {
            match progress {
                Progress::Unfinished(analysis) => progress = analysis.advance(setting, layout, work)?,
                Progress::Postponed(analysis) => {
                    let report = Report::Prevented(Obstacle::Costly, analysis.span().unwrap_or(setting.goal.expr.span));
                    break (Stage::Analysing(analysis), Some(report));
                }
                Progress::Finished(parts, abstraction) => {
                    let ladder = Ladder::new(&parts, abstraction, layout.words);
                    break (Stage::Building((parts, ladder).into()), None);
                }
                Progress::Prevented(obstacle, span) => break (Stage::Over, Some(Report::Prevented(obstacle, span))),
            }
        };
        Ok(())
    }
}
