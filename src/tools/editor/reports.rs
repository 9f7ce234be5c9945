//! Errors and warnings as one types: those of `maze check`.

use std::ops::Range;
use std::time::Duration;

use super::document::Document;
use crate::diagnostic::{Error, FileId, Report};
use crate::engine::{Input, Settings, Spec};
use crate::language::syntax::ast::ItemKind;
use crate::language::syntax::parse_file;
use crate::meter::Limits;

/// What may go into building the board and the start states. A spec that needs more is not blamed for it.
const SETUP_TIME: Duration = Duration::from_secs(1);
const SETUP_MEMORY: u64 = 1 << 30;

pub(crate) fn reports(document: &Document<'_>) -> Vec<Report> {
    let spec = match document.load() {
        Ok(spec) => spec,
        Err(error) => return error.reports().to_vec(),
    };
    let mut reports = Vec::new();
    if spec.program.input.is_none()
        && let Err(error) = set_up(&spec, &mut reports)
        && !error.is_limit()
    {
        reports.extend_from_slice(error.reports());
    }
    reports.extend(spec.warnings);
    reports
}

/// Finds the mistakes in the board and the start states of a spec that needs no input.
fn set_up(spec: &Spec, warnings: &mut Vec<Report>) -> Result<(), Error> {
    let limits = Limits { time: Some(SETUP_TIME), memory: Some(SETUP_MEMORY), ..Limits::default() };
    let cases = spec.read(&Input::none(), &Settings { limits, ..Settings::default() })?;
    warnings.extend(spec.warnings_for(&cases));
    for case in cases.one_by_one() {
        case.validate().map_err(|problem| case.error(problem))?;
    }
    Ok(())
}

/// The first `use` that leads to the source named `file`, however many files lie between.
pub(crate) fn use_leading_to(document: &Document<'_>, file: &str) -> Option<Range<usize>> {
    let items = parse_file(FileId::MAIN, document.text).ok()?;
    let mut uses = items.iter().filter(|item| matches!(item.kind, ItemKind::Use(_))).map(|item| item.span.range());
    uses.find(|line| match document.names_in(&document.text[line.clone()]) {
        Some(names) => names.sources.iter().any(|source| source.name == file),
        // Loading stops at the first `use` that fails.
        None => true,
    })
}
