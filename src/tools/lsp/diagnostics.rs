//! Errors and warnings as one types: those of `maze check`.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, PublishDiagnosticsParams,
};
use miette::Diagnostic as _;

use super::workspace::{Document, Workspace, range};
use crate::diagnostic::{Error, FileId, Mark, Report};
use crate::engine::run::{Input, Settings, Spec};
use crate::language::syntax::ast::ItemKind;
use crate::language::syntax::parse_file;
use crate::meter::Limits;

/// Changes that come closer together than this are checked as one.
const PAUSE: Duration = Duration::from_millis(15);
/// What may go into building the board and the start states. A spec that needs more is not blamed for it.
const SETUP_TIME: Duration = Duration::from_secs(1);
const SETUP_MEMORY: u64 = 1 << 30;

/// Checks every open spec after each change, since one may use another.
pub(super) fn watch(changes: &Receiver<Workspace>, send: impl Fn(Notification)) {
    let publish = |uri, diagnostics, version| {
        let news = PublishDiagnosticsParams::new(uri, diagnostics, version);
        send(Notification::new(PublishDiagnostics::METHOD.to_owned(), news));
    };
    let mut published = BTreeSet::new();
    while let Some(workspace) = settled(changes) {
        let open: BTreeSet<_> = workspace.documents.keys().cloned().collect();
        published.difference(&open).cloned().for_each(|closed| publish(closed, Vec::new(), None));
        published = open;
        for document in workspace.documents.values() {
            // A fault that one text brings out must not end the checking of later ones.
            if let Ok(found) = catch_unwind(AssertUnwindSafe(|| diagnostics(&workspace, document))) {
                publish(document.uri.clone(), found, Some(document.version));
            }
        }
    }
}

/// Waits for a change, and then for a pause. `None` once the editor has gone.
fn settled(changes: &Receiver<Workspace>) -> Option<Workspace> {
    let mut latest = changes.recv().ok()?;
    loop {
        match changes.recv_timeout(PAUSE) {
            Ok(newer) => latest = newer,
            Err(why) => return (why == RecvTimeoutError::Timeout).then_some(latest),
        }
    }
}

fn diagnostics(workspace: &Workspace, document: &Document) -> Vec<Diagnostic> {
    let reports = match workspace.load(document) {
        Ok(spec) => [set_up(&spec), spec.warnings].concat(),
        Err(error) => error.reports().to_vec(),
    };
    reports.iter().map(|report| diagnostic(workspace, document, report)).collect()
}

/// Finds the mistakes in the board and the start states of a spec that needs no input.
fn set_up(spec: &Spec) -> Vec<Report> {
    if spec.program.input.is_some() {
        return Vec::new();
    }
    let limits = Limits { time: Some(SETUP_TIME), memory: Some(SETUP_MEMORY), ..Limits::default() };
    let mut reports = Vec::new();
    let outcome = spec.cases(&Input::none(), &Settings { limits, ..Settings::default() }).and_then(|cases| {
        reports = spec.warnings_for(&cases);
        cases.iter().try_for_each(|case| case.validate().map_err(|problem| case.error(problem)))
    });
    reports.extend(outcome.err().iter().filter(|error| !error.is_limit()).flat_map(Error::reports).cloned());
    reports
}

/// A report that points into another file is shown at the call or the `use` that leads there.
fn diagnostic(workspace: &Workspace, document: &Document, report: &Report) -> Diagnostic {
    let is_here = |mark: &Mark| mark.source.name == document.uri.as_str();
    let shown = report.marks.iter().position(is_here);
    let elsewhere = report.marks.first().filter(|first| !is_here(first));
    let place = shown.map(|index| report.marks[index].span.range());
    let place = place.or_else(|| use_of(workspace, document, &elsewhere?.source.name)).unwrap_or(0..0);

    let relate = |(_, mark): (usize, &Mark)| {
        let location = match is_here(mark) {
            true => Location::new(document.uri.clone(), range(&document.text, mark.span.range())),
            false => workspace.location(&mark.source, mark.span.range())?,
        };
        let message = if mark.text.is_empty() { report.to_string() } else { mark.text.clone() };
        Some(DiagnosticRelatedInformation { location, message })
    };
    let others = report.marks.iter().enumerate().filter(|(index, _)| Some(*index) != shown);
    let related: Vec<_> = others.filter_map(relate).collect();

    let origin = elsewhere.map_or(String::new(), |mark| {
        let path = std::path::Path::new(&mark.source.name);
        let file = path.strip_prefix(document.folder()).unwrap_or(path);
        format!("{}:{}: ", file.display(), report.line().unwrap_or(1))
    });
    let help = report.help().map_or(String::new(), |help| format!("\nhelp: {help}"));
    Diagnostic {
        range: range(&document.text, place),
        severity: Some(if report.is_warning() { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR }),
        code: report.code().map(|code| NumberOrString::String(code.to_string())),
        source: Some("maze".to_owned()),
        message: format!("{origin}{report}{help}"),
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}

/// The first `use` that leads to `file`, however many files lie between.
fn use_of(workspace: &Workspace, document: &Document, file: &str) -> Option<std::ops::Range<usize>> {
    let items = parse_file(FileId::MAIN, &document.text).ok()?;
    let mut uses = items.iter().filter(|item| matches!(item.kind, ItemKind::Use(_))).map(|item| item.span.range());
    uses.find(|line| match workspace.names(document, &document.text[line.clone()]) {
        Some(names) => names.sources.iter().any(|source| source.name == file),
        // Loading stops at the first `use` that fails.
        None => true,
    })
}
