//! The language server: a translation between the protocol and `editor`.

mod diagnostics;
mod position;
mod requests;
mod workspace;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde_json::json;

use crate::language::check::LoadOptions;
use workspace::Workspace;

/// Serves one editor on standard input and output. Says whether it was asked to shut down before it had to end.
pub(crate) fn serve(options: LoadOptions) -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let outcome = exchange_messages(&connection, Workspace::new(options));
    drop(connection);
    // After an error, the thread that reads may wait for ever.
    let was_shut_down = outcome?;
    threads.join()?;
    Ok(was_shut_down)
}

fn exchange_messages(connection: &Connection, mut workspace: Workspace) -> Result<bool, Box<dyn Error>> {
    let (id, _) = connection.initialize_start()?;
    connection.sender.send(Response::new_ok(id, capabilities()).into())?;

    // Checking has a thread of its own, so that no request waits for it.
    let (changes, changed) = mpsc::channel();
    let sender = connection.sender.clone();
    let publish = move |notification: Notification| {
        // This fails only once the editor has gone.
        let _ = sender.send(notification.into());
    };
    let checker =
        std::thread::Builder::new().stack_size(8 << 20).spawn(move || diagnostics::watch(&changed, publish))?;

    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Request(request) if is_shut_down => {
                let response = refusal(&request, ErrorCode::InvalidRequest, "the server is shut down");
                connection.sender.send(response.into())?;
            }
            Message::Request(request) => {
                is_shut_down = request.method == request::Shutdown::METHOD;
                connection.sender.send(respond(&workspace, &request).into())?;
            }
            Message::Notification(notification) => {
                // There is no way to answer a notification that is malformed.
                if apply(&mut workspace, &notification).unwrap_or(false) {
                    changes.send(workspace.clone())?;
                }
            }
            Message::Response(_) => {}
        }
    }
    drop(changes);
    checker.join().map_err(|_| "the thread that checks specs failed")?;
    Ok(is_shut_down)
}

fn capabilities() -> serde_json::Value {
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
fn apply(workspace: &mut Workspace, notification: &Notification) -> serde_json::Result<bool> {
    fn params<N: notification::Notification>(notification: &Notification) -> serde_json::Result<N::Params> {
        serde_json::from_value(notification.params.clone())
    }
    match notification.method.as_str() {
        notification::DidOpenTextDocument::METHOD => {
            let opened = params::<notification::DidOpenTextDocument>(notification)?.text_document;
            workspace.update(opened.uri, opened.version, opened.text);
        }
        notification::DidChangeTextDocument::METHOD => {
            let mut change = params::<notification::DidChangeTextDocument>(notification)?;
            let Some(latest) = change.content_changes.pop() else { return Ok(false) };
            workspace.update(change.text_document.uri, change.text_document.version, latest.text);
        }
        notification::DidCloseTextDocument::METHOD => {
            workspace.files.remove(&params::<notification::DidCloseTextDocument>(notification)?.text_document.uri);
        }
        notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(false),
    }
    Ok(true)
}

fn respond(workspace: &Workspace, request: &Request) -> Response {
    match request.method.as_str() {
        request::HoverRequest::METHOD => answer::<request::HoverRequest>(workspace, request, requests::hover),
        request::GotoDefinition::METHOD => answer::<request::GotoDefinition>(workspace, request, requests::definition),
        request::SignatureHelpRequest::METHOD => {
            answer::<request::SignatureHelpRequest>(workspace, request, requests::signature_help)
        }
        request::Completion::METHOD => answer::<request::Completion>(workspace, request, requests::completion),
        request::Formatting::METHOD => answer::<request::Formatting>(workspace, request, requests::formatting),
        request::Shutdown::METHOD => Response::new_ok(request.id.clone(), ()),
        other => refusal(request, ErrorCode::MethodNotFound, &format!("`{other}` is not supported")),
    }
}

fn answer<R: request::Request>(
    workspace: &Workspace,
    request: &Request,
    handler: fn(&Workspace, &R::Params) -> R::Result,
) -> Response {
    let params = match serde_json::from_value(request.params.clone()) {
        Ok(params) => params,
        Err(error) => return refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    };
    // A fault in one answer must not stop the server.
    match catch_unwind(AssertUnwindSafe(|| handler(workspace, &params))) {
        Ok(result) => Response::new_ok(request.id.clone(), result),
        Err(_) => refusal(request, ErrorCode::InternalError, "this is a fault in maze, so please report it"),
    }
}

fn refusal(request: &Request, code: ErrorCode, why: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, why.to_owned())
}
