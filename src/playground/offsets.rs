//! Places in a text: the interpreter counts bytes, and JavaScript counts UTF-16 code units.

/// The first character boundary that is at least `units` into `text`, or else its end.
pub(super) fn to_bytes(text: &str, units: usize) -> usize {
    let mut passed = 0;
    for (offset, character) in text.char_indices() {
        if passed >= units {
            return offset;
        }
        passed += character.len_utf16();
    }
    text.len()
}

pub(super) fn to_units(text: &str, bytes: usize) -> usize {
    units(&text[..text.floor_char_boundary(bytes)])
}

pub(super) fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
