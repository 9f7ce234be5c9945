//! The encoding and line ends of a file, so that it can be written back as its editor saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::diagnostic::utf16;

pub(crate) struct SavedAs {
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    line_end: &'static str,
}

impl SavedAs {
    pub fn of(bytes: &[u8]) -> Self {
        let encoding = utf16(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        Self { encoding, ..Self::of_text(&encoding.decode_without_bom_handling(bytes).0) }
    }

    pub fn of_text(text: &str) -> Self {
        Self { encoding: UTF_8, has_byte_order_mark: text.starts_with('\u{feff}'), line_end: line_end_of(text) }
    }

    /// Puts the byte-order mark and the line ends back.
    pub fn restore(&self, text: &str) -> String {
        let mark = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        mark.to_owned() + &text.replace('\n', self.line_end)
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = self.restore(text);
        if self.encoding == UTF_8 {
            return text.into_bytes();
        }
        // encoding_rs reads UTF-16, but does not write it.
        text.encode_utf16()
            .flat_map(if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes })
            .collect()
    }
}

/// How the first line ends.
fn line_end_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|end| &text[end..]) {
        Some(rest) if rest.starts_with("\r\n") || rest.starts_with("\r\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}
