//! The language server. All that it knows of a spec comes from the checker that `maze check` runs.

mod completion;
mod describe;
mod diagnostics;
mod keywords;
mod lexer;
mod mend;
mod navigation;
mod workspace;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{DocumentFormattingParams, Position, Range, TextEdit};
use serde_json::json;

use crate::diagnostic::Source;
use crate::language::check::LoadOptions;
use crate::tools::format::{SavedAs, format};
use workspace::Workspace;

type Failure = Box<dyn Error>;

/// Serves one editor on standard input and output. Says whether it was asked to shut down before it had to end.
pub(crate) fn serve(options: LoadOptions) -> Result<bool, Failure> {
    let (connection, threads) = Connection::stdio();
    let outcome = converse(&connection, Workspace::new(options));
    drop(connection);
    // After an error, the thread that reads may wait for ever.
    let was_shut_down = outcome?;
    threads.join()?;
    Ok(was_shut_down)
}

fn converse(connection: &Connection, mut workspace: Workspace) -> Result<bool, Failure> {
    let (id, _) = connection.initialize_start()?;
    connection.sender.send(Response::new_ok(id, introduction()).into())?;

    // Checking has a thread of its own, so that no request waits for it.
    let (changes, changed) = mpsc::channel();
    let sender = connection.sender.clone();
    let checker = std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || diagnostics::watch(&changed, |news| drop(sender.send(news.into()))))?;

    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Request(request) if is_shut_down => {
                connection
                    .sender
                    .send(refusal(&request, ErrorCode::InvalidRequest, "the server is shut down").into())?;
            }
            Message::Request(request) => {
                is_shut_down = request.method == asked::Shutdown::METHOD;
                connection.sender.send(respond(&workspace, &request).into())?;
            }
            // There is no way to answer a notification that is malformed.
            Message::Notification(news) if take_note(&mut workspace, &news).unwrap_or(false) => {
                changes.send(workspace.clone())?;
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    drop(changes);
    checker.join().map_err(|_| "the thread that checks specs failed")?;
    Ok(is_shut_down)
}

fn introduction() -> serde_json::Value {
    json!({
        "serverInfo": {"name": "maze", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": {"triggerCharacters": [".", "/"]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "documentFormattingProvider": true,
        },
    })
}

/// Whether the open specs need checking again.
fn take_note(workspace: &mut Workspace, news: &Notification) -> serde_json::Result<bool> {
    fn details<N: told::Notification>(news: &Notification) -> serde_json::Result<N::Params> {
        serde_json::from_value(news.params.clone())
    }
    match news.method.as_str() {
        told::DidOpenTextDocument::METHOD => {
            let opened = details::<told::DidOpenTextDocument>(news)?.text_document;
            workspace.update(opened.uri, opened.version, opened.text);
        }
        told::DidChangeTextDocument::METHOD => {
            let mut change = details::<told::DidChangeTextDocument>(news)?;
            let Some(latest) = change.content_changes.pop() else { return Ok(false) };
            workspace.update(change.text_document.uri, change.text_document.version, latest.text);
        }
        told::DidCloseTextDocument::METHOD => {
            workspace.documents.remove(&details::<told::DidCloseTextDocument>(news)?.text_document.uri);
        }
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(false),
    }
    Ok(true)
}

fn respond(workspace: &Workspace, request: &Request) -> Response {
    match request.method.as_str() {
        asked::HoverRequest::METHOD => answer::<asked::HoverRequest>(request, |question| {
            navigation::hover(&workspace.cursor(&question.text_document_position_params)?)
        }),
        asked::GotoDefinition::METHOD => answer::<asked::GotoDefinition>(request, |question| {
            navigation::definition(&workspace.cursor(&question.text_document_position_params)?).map(Into::into)
        }),
        asked::SignatureHelpRequest::METHOD => answer::<asked::SignatureHelpRequest>(request, |question| {
            navigation::signature(&workspace.cursor(&question.text_document_position_params)?)
        }),
        asked::Completion::METHOD => answer::<asked::Completion>(request, |question| {
            let was_triggered = question.context.is_some_and(|context| context.trigger_character.is_some());
            Some(completion::offers(&workspace.cursor(&question.text_document_position)?, was_triggered).into())
        }),
        asked::Formatting::METHOD => answer::<asked::Formatting>(request, |question| edits(workspace, &question)),
        asked::Shutdown::METHOD => Response::new_ok(request.id.clone(), ()),
        other => refusal(request, ErrorCode::MethodNotFound, &format!("`{other}` is not supported")),
    }
}

fn answer<R: asked::Request>(request: &Request, work: impl FnOnce(R::Params) -> R::Result) -> Response {
    // A fault in one answer must not end the editor's session.
    match serde_json::from_value(request.params.clone()).map(|it| catch_unwind(AssertUnwindSafe(|| work(it)))) {
        Ok(Ok(result)) => Response::new_ok(request.id.clone(), result),
        Ok(Err(_)) => refusal(request, ErrorCode::InternalError, "this is a fault in maze, so please report it"),
        Err(error) => refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    }
}

fn refusal(request: &Request, code: ErrorCode, why: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, why.to_owned())
}

/// `None` for a spec that does not parse, whose error is already on show.
fn edits(workspace: &Workspace, question: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let document = workspace.documents.get(&question.text_document.uri)?;
    let formatted = format(&Arc::new(Source::new("", &*document.as_sent))).ok()?;
    let new = SavedAs::of_text(&document.as_sent).restore(&formatted);
    let whole = Range::new(Position::new(0, 0), workspace::position(&document.text, document.text.len()));
    Some((new != document.as_sent).then(|| TextEdit::new(whole, new)).into_iter().collect())
}
