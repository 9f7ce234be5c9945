//! The language server: a translation between the protocol and `editor`.

mod client;
mod diagnostics;
mod position;
mod requests;
mod transport;
mod workspace;

use std::error::Error;
use std::io::{self, BufRead};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde_json::json;

use crate::language::check::LoadOptions;
use client::ClientSupport;
use transport::{receive, send};
use workspace::Workspace;

/// Serves one editor on standard input and output. Says whether it was asked to shut down before it had to end.
pub(crate) fn serve(options: LoadOptions) -> Result<bool, Box<dyn Error>> {
    let mut input = io::stdin().lock();
    let Some(client) = initialize(&mut input)? else { return Ok(false) };
    let workspace = Workspace::new(options, client);

    // Checking has a thread of its own, so that no request waits for it.
    let (changes, changed) = mpsc::channel();
    // This fails only once the editor has gone.
    let publish = |notification: Notification| drop(send(notification));
    let checker =
        std::thread::Builder::new().stack_size(8 << 20).spawn(move || diagnostics::watch(&changed, publish))?;
    let was_shut_down = exchange_messages(&mut input, workspace, changes)?;
    checker.join().map_err(|_| "the thread that checks specs failed")?;
    Ok(was_shut_down)
}

/// `None` if the editor says `exit` first.
fn initialize(input: &mut impl BufRead) -> Result<Option<ClientSupport>, Box<dyn Error>> {
    loop {
        match receive(input)?.ok_or("the input ended before `initialize`")? {
            Message::Request(request) if request.method == request::Initialize::METHOD => {
                send(Response::new_ok(request.id, capabilities()))?;
                return Ok(Some(ClientSupport::declared_in(&request.params)));
            }
            Message::Request(request) => {
                send(refusal(&request, ErrorCode::ServerNotInitialized, "`initialize` must come first"))?;
            }
            Message::Notification(notification) if notification.method == notification::Exit::METHOD => {
                return Ok(None);
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
}

fn exchange_messages(
    input: &mut impl BufRead,
    mut workspace: Workspace,
    changes: mpsc::Sender<Workspace>,
) -> Result<bool, Box<dyn Error>> {
    let mut is_shut_down = false;
    while let Some(message) = receive(input)? {
        match message {
            Message::Request(request) if is_shut_down => {
                send(refusal(&request, ErrorCode::InvalidRequest, "the server is shut down"))?;
            }
            Message::Request(request) => {
                is_shut_down = request.method == request::Shutdown::METHOD;
                send(respond(&workspace, &request))?;
            }
            Message::Notification(notification) if notification.method == notification::Exit::METHOD => break,
            Message::Notification(notification) => {
                // There is no way to answer a notification that is malformed.
                if apply(&mut workspace, &notification).unwrap_or(false) {
                    changes.send(workspace.clone())?;
                }
            }
            Message::Response(_) => {}
        }
    }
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
            "renameProvider": true,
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
        request::Rename::METHOD => answer_or_refuse::<request::Rename>(workspace, request, requests::rename),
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
    answer_or_refuse::<R>(workspace, request, |workspace, params| Ok(handler(workspace, params)))
}

fn answer_or_refuse<R: request::Request>(
    workspace: &Workspace,
    request: &Request,
    handler: impl Fn(&Workspace, &R::Params) -> Result<R::Result, String>,
) -> Response {
    let params = match serde_json::from_value(request.params.clone()) {
        Ok(params) => params,
        Err(error) => return refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    };
    // A fault in one answer must not stop the server.
    match catch_unwind(AssertUnwindSafe(|| handler(workspace, &params))) {
        Ok(Ok(result)) => Response::new_ok(request.id.clone(), result),
        Ok(Err(why)) => refusal(request, ErrorCode::RequestFailed, &why),
        Err(_) => refusal(request, ErrorCode::InternalError, "this is a fault in maze, so please report it"),
    }
}

fn refusal(request: &Request, code: ErrorCode, why: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, why.to_owned())
}
