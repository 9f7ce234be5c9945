//! String and character literals.

use std::str::Chars;

/// The length of the string that `text` begins with, quotes included. It ends on its line.
pub(super) fn length(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (_, b'\n') => return None,
            (at, byte) if byte == quote => return Some(at + 1),
            (_, b'\\') if bytes.next()?.1 == b'\n' => return None,
            _ => {}
        }
    }
}

/// The letters before a quote, as in `b"…"`, and whether they make the string raw.
pub(super) fn prefix(text: &str) -> Option<(usize, bool)> {
    let prefixes = ["", "b", "u", "L", "u8", "r", "br", "@"];
    let prefix =
        prefixes.iter().find(|prefix| text.strip_prefix(**prefix).is_some_and(|s| s.starts_with(['"', '\''])))?;
    Some((prefix.len(), prefix.ends_with(['r', '@'])))
}

/// `None` if a backslash begins no escape, and so must stand for itself.
pub(super) fn unescape(text: &str) -> Option<String> {
    let mut plain = String::new();
    let text = text.replace(r"\r\n", r"\n");
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        plain.push(if c == '\\' { escaped(&mut rest)? } else { c });
    }
    Some(plain)
}

fn escaped(rest: &mut Chars<'_>) -> Option<char> {
    match rest.next()? {
        same @ ('\\' | '"' | '\'' | '/' | '$' | '#') => Some(same),
        'n' => Some('\n'),
        't' => Some('\t'),
        'x' => char::from_u32(hex(rest, 2)?),
        'U' => char::from_u32(hex(rest, 8)?),
        'u' if rest.as_str().starts_with('{') => {
            let digits: String = rest.skip(1).take_while(|c| *c != '}').collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
        }
        'u' => {
            let first = hex(rest, 4)?;
            char::from_u32(first).or_else(|| {
                // JSON writes an emoji as two halves.
                *rest = rest.as_str().strip_prefix("\\u")?.chars();
                char::decode_utf16([first as u16, hex(rest, 4)? as u16]).next()?.ok()
            })
        }
        _ => None,
    }
}

fn hex(rest: &mut Chars<'_>, digits: usize) -> Option<u32> {
    let (code, after) = rest.as_str().split_at_checked(digits)?;
    *rest = after.chars();
    u32::from_str_radix(code, 16).ok()
}
