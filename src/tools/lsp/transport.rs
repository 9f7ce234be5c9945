//! Messages on standard input and output. lsp-server's own reader ends at the first that it cannot parse.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Far longer than any header, so that a stream with no line end is not read for ever.
const LONGEST_HEADER: u64 = 1 << 12;

/// The next message, after refusing any that are malformed. `None` once the editor has gone.
pub(super) fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    while let Some(body) = read_body(input)? {
        let value: Value = match serde_json::from_slice(&body) {
            Ok(value) => value,
            Err(error) => {
                refuse(&Value::Null, ErrorCode::ParseError, &error.to_string())?;
                continue;
            }
        };
        // The server asks nothing, and to answer an answer might never end.
        if value.get("method").is_none() && (value.get("result").is_some() || value.get("error").is_some()) {
            continue;
        }
        let id = value.get("id").filter(|id| id.is_number() || id.is_string()).cloned().unwrap_or_default();
        let is_object = value.is_object();
        match serde_json::from_value(value) {
            Ok(message @ Message::Request(_)) if is_object => return Ok(Some(message)),
            Ok(message @ Message::Notification(_)) if is_object && id.is_null() => return Ok(Some(message)),
            _ => refuse(&id, ErrorCode::InvalidRequest, "this is neither a request nor a notification")?,
        }
    }
    Ok(None)
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// A `Response` cannot have the null id that this may need.
fn refuse(id: &Value, code: ErrorCode, why: &str) -> io::Result<()> {
    let body = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": why}}).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let Some(length) = read_length(input)? else { return Ok(None) };
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::other("a message is shorter than its Content-Length"));
    }
    Ok(Some(body))
}

/// After a malformed header there is no telling where the next message starts, so that is an error.
fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        if line == "\r\n" {
            return length.map(Some).ok_or_else(|| io::Error::other("a message has no Content-Length"));
        }
        let malformed = || io::Error::other(format!("malformed header: {line:?}"));
        let (name, value) = line.strip_suffix("\r\n").and_then(|line| line.split_once(':')).ok_or_else(malformed)?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = Some(value.trim().parse().map_err(|_| malformed())?);
        }
    }
}
