//! Publishes the errors and warnings of the open specs.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};
use miette::Diagnostic as _;

use super::position::range;
use super::workspace::{OpenFile, Workspace};
use crate::diagnostic::{Mark, Report};
use crate::tools::editor::{self, Document};

/// Changes that come closer together than this are checked as one.
const PAUSE: Duration = Duration::from_millis(15);

/// Checks every open spec after each change, since one may use another.
pub(super) fn watch(changes: &Receiver<Workspace>, send: impl Fn(Notification)) {
    let publish = |uri, diagnostics, version| {
        let params = PublishDiagnosticsParams::new(uri, diagnostics, version);
        send(Notification::new(PublishDiagnostics::METHOD.to_owned(), params));
    };
    let mut published = BTreeSet::new();
    while let Some(workspace) = settled(changes) {
        let open: BTreeSet<_> = workspace.files.keys().cloned().collect();
        for closed in published.difference(&open).cloned() {
            publish(closed, Vec::new(), None);
        }
        published = open;
        for file in workspace.files.values() {
            // A fault that one text brings out must not end the checking of later ones.
            if let Ok(found) = catch_unwind(AssertUnwindSafe(|| diagnostics(&workspace, file))) {
                publish(file.uri.clone(), found, Some(file.version));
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
            Err(RecvTimeoutError::Timeout) => return Some(latest),
            Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
}

fn diagnostics(workspace: &Workspace, file: &OpenFile) -> Vec<Diagnostic> {
    let document = workspace.document(file);
    editor::reports(&document).iter().map(|report| diagnostic(workspace, file, &document, report)).collect()
}

/// A report that points into another file is shown at the call or the `use` that leads there.
fn diagnostic(workspace: &Workspace, file: &OpenFile, document: &Document<'_>, report: &Report) -> Diagnostic {
    let is_here = |mark: &Mark| mark.source.name == document.name;
    let shown = report.marks.iter().position(is_here);
    let elsewhere = report.marks.first().filter(|first| !is_here(first));
    let place = match shown {
        Some(index) => report.marks[index].span.range(),
        None => elsewhere.and_then(|mark| editor::use_leading_to(document, &mark.source.name)).unwrap_or(0..0),
    };

    let relate = |mark: &Mark| {
        let part = mark.span.range();
        let location = if is_here(mark) { file.location(part) } else { workspace.location(&mark.source, part)? };
        let message = if mark.text.is_empty() { report.to_string() } else { mark.text.clone() };
        Some(DiagnosticRelatedInformation { location, message })
    };
    let others = report.marks.iter().enumerate().filter(|(index, _)| Some(*index) != shown);
    let related: Vec<_> = others.filter_map(|(_, mark)| relate(mark)).collect();

    Diagnostic {
        range: range(document.text, place),
        severity: Some(if report.is_warning() { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR }),
        code: report.code().map(|code| NumberOrString::String(code.to_string())),
        source: Some("maze".to_owned()),
        message: message(document, report, elsewhere),
        related_information: (workspace.client.related_information && !related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}

/// `elsewhere` is where the report starts, if that is in another file.
fn message(document: &Document<'_>, report: &Report, elsewhere: Option<&Mark>) -> String {
    let mut message = report.to_string();
    if let Some(mark) = elsewhere {
        let path = Path::new(&mark.source.name);
        let path = path.strip_prefix(document.folder()).unwrap_or(path);
        message = format!("{}:{}: {message}", path.display(), report.line().unwrap_or(1));
    }
    if let Some(help) = report.help() {
        message = format!("{message}\nhelp: {help}");
    }
    message
}
