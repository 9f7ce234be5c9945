//! Turns the bytes that people really save into text.

use std::io::{self, Read};

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE};

use super::{Code, Error, FileId, Problem, Source, Sources, Span};

/// How many bytes are looked at first.
const START: u64 = 4096;

/// Reads and decodes a whole file of at most `limit` bytes.
pub(crate) fn read_limited(name: &str, reader: impl Read, size_hint: u64, limit: usize) -> Result<Source, Error> {
    let too_large = || {
        let message = format!("`{name}` is over the file size limit of {} MB", limit >> 20);
        Error::from(Problem::new(Code::TooLarge, message))
    };
    if size_hint > limit as u64 {
        return Err(too_large());
    }
    let failure = |error: io::Error| match error.kind() {
        io::ErrorKind::OutOfMemory => Problem::new(Code::MemoryLimit, format!("the system has no memory for `{name}`")),
        _ => Problem::new(Code::File, format!("cannot read `{name}`: {error}")),
    };
    // The start tells a binary file or a device from text, without reading on to the limit.
    let mut bytes = Vec::new();
    let mut reader = reader.take(limit as u64 + 1);
    let start = reader.by_ref().take(START).read_to_end(&mut bytes).map_err(failure)?;
    if let Some(format) = binary_format(&bytes) {
        let help = "only plain text can be read: write the puzzle out as characters or numbers, or export it as text";
        return Err(Problem::new(Code::Encoding, format!("`{name}` is {format}, not text")).help(help).into());
    }
    if let Some(cause) = not_text(&bytes) {
        return Err(Problem::new(Code::Encoding, format!("`{name}` is not UTF-8 text: {cause}")).into());
    }
    // A terminal would wait for a second end of input.
    if start as u64 == START {
        bytes.try_reserve_exact(size_hint as usize).map_err(|error| failure(error.into()))?;
        reader.read_to_end(&mut bytes).map_err(failure)?;
    }
    if bytes.len() > limit { Err(too_large()) } else { decode(name, bytes) }
}

/// A signature of letters alone needs a zero byte too, so that no board is taken for one.
fn binary_format(start: &[u8]) -> Option<&'static str> {
    let is_binary = start.contains(&0) && utf16(start).is_none();
    Some(match start {
        [0x89, b'P', b'N', b'G', ..] => "an image (PNG)",
        [0xFF, 0xD8, 0xFF, ..] => "an image (JPEG)",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] if is_binary => "an image (GIF)",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "an image (BMP)",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "an image (TIFF)",
        [b'R', b'I', b'F', b'F', _, _, _, 0, b'W', b'E', b'B', b'P', ..] => "an image (WebP)",
        [0, 0, 0, _, b'f', b't', b'y', b'p', ..] => "an image or a video (HEIC, AVIF or MP4)",
        [b'P', b'4'..=b'6', b'\n', ..] if is_binary => "an image (Netpbm)",
        [b'%', b'P', b'D', b'F', b'-', b'1' | b'2', b'.', ..] => "a PDF document",
        [0xD0, 0xCF, 0x11, 0xE0, ..] => "an Excel or Word file",
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "a saved NumPy array",
        [0x80, 2..=5, ..] => "a Python pickle",
        [0x1F, 0x8B, ..]
        | [0xFD, b'7', b'z', b'X', b'Z', ..]
        | [0x28, 0xB5, 0x2F, 0xFD, ..]
        | [b'7', b'z', 0xBC, 0xAF, ..] => "a compressed file",
        [0x7F, b'E', b'L', b'F', ..] | [0xCF, 0xFA, 0xED, 0xFE, ..] | [b'M', b'Z', 0x90, 0, ..] => "a compiled program",
        _ => return None,
    })
}

fn not_text(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Some("it is UTF-32"),
        [b'P', b'K', 3, 4, ..] => Some("it is a zip archive, a spreadsheet or a word processor's file"),
        [b'{', b'\\', b'r', b't', b'f', ..] => Some("it is rich text (RTF)"),
        _ => start.windows(3).any(|bytes| bytes == [0; 3]).then_some("it holds binary data"),
    }
}

/// Takes UTF-8 and UTF-16. A legacy encoding is refused, because a guess could be a silent misread.
pub(crate) fn decode(name: &str, bytes: Vec<u8>) -> Result<Source, Error> {
    if let Some((encoding, mark)) = utf16(&bytes) {
        return match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
            Some(text) => Ok(Source::new(name, text)),
            None => Err(Problem::new(Code::Encoding, format!("`{name}` looks like UTF-16, but is damaged")).into()),
        };
    }
    String::from_utf8(bytes).map(|text| Source::new(name, text)).map_err(|error| {
        let bytes = error.as_bytes();
        let korean = EUC_KR.decode_without_bom_handling_and_without_replacement(bytes);
        let cause = match korean {
            Some(text) if text.chars().any(|c| ('가'..='힣').contains(&c)) => {
                "it looks like the legacy encoding CP949 (EUC-KR)"
            }
            _ => "it may be in a legacy encoding such as Windows-1252 or CP949",
        };
        let valid = error.utf8_error().valid_up_to();
        let at = Source::new(name, String::from_utf8_lossy(&bytes[..valid])).text.len();
        let bytes = &bytes[..bytes.len().min(valid + START as usize)];
        let mut sources = Sources::default();
        sources.add(Source::new(name, String::from_utf8_lossy(bytes)).into());
        let message = format!("this file is not UTF-8: {cause}");
        let problem = Problem::at(Code::Encoding, Span::new(FileId::MAIN, at, at + 3), message);
        Error::new(&sources, [problem.saying("the first bytes that are not UTF-8")])
    })
}

/// The byte order and the length of the mark. Without a mark, an ASCII first character gives UTF-16 away.
pub(crate) fn utf16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    match bytes {
        [0xFF, 0xFE, ..] => Some((UTF_16LE, 2)),
        [0xFE, 0xFF, ..] => Some((UTF_16BE, 2)),
        [1..=127, 0, ..] if bytes.len().is_multiple_of(2) => Some((UTF_16LE, 0)),
        [0, 1..=127, ..] if bytes.len().is_multiple_of(2) => Some((UTF_16BE, 0)),
        _ => None,
    }
}
