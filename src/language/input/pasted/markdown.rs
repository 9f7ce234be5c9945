//! The code fences of Markdown.

use super::Vocabulary;
use crate::language::board::Fragment;

pub(super) fn is_code_fence(line: &str) -> bool {
    let line = line.trim();
    let is_language = |name: &str| name.trim_start().chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c));
    let after_marks = |mark: char| line.trim_start_matches(mark);
    // Tildes are also a common tile, of which a row may well have more than three.
    (line.starts_with("```") && is_language(after_marks('`')))
        || (line.len() - after_marks('~').len() == 3 && after_marks('~').chars().all(|c| c.is_ascii_lowercase()))
}

/// Blanks the fences, if there are pairs of them and the backtick is used for nothing else.
pub(in crate::language::input) fn without_code_fences(text: &str, vocabulary: &Vocabulary) -> Option<String> {
    if vocabulary.lists_all_of("`") || !text.contains('`') {
        return None;
    }
    let mut kept = String::with_capacity(text.len());
    let mut fences = 0;
    for line in text.split_inclusive('\n') {
        if !line.contains('`') {
            kept.push_str(line);
        } else if is_code_fence(line) {
            fences += 1;
            kept.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { '\t' }));
        } else {
            return None;
        }
    }
    (fences % 2 == 0).then_some(kept)
}

/// The first and the last line, if they are the only fences.
pub(in crate::language::input) fn enclosing_fences(text: Fragment<'_>) -> Option<[Fragment<'_>; 2]> {
    let is_fence = |line: &str| line.contains('`') && is_code_fence(line);
    let (first, rest) = text.text.trim().split_once('\n')?;
    let (inside, last) = rest.rsplit_once('\n')?;
    (is_fence(first) && is_fence(last) && !inside.lines().any(is_fence)).then(|| [text.slice(first), text.slice(last)])
}
