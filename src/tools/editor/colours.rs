//! Colours a spec, for an editor that has no grammar of its own.

use std::ops::Range;

use super::completion::DECLARING;
use super::keywords::{KEYWORDS, Site};
use crate::language::syntax::{Nesting, PartKind, RESERVED, first_word, parts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Comment,
    Text,
    /// A raw block, which is mostly a board.
    Drawing,
    Number,
    Keyword,
    /// A name where it is declared.
    Declaration,
    Call,
}

/// In order, and without overlaps.
pub(crate) fn colours(text: &str) -> Vec<(Range<usize>, Colour)> {
    let items = Nesting::after(text).items;
    let mut coloured: Vec<(Range<usize>, Colour)> = Vec::new();
    for part in parts(text) {
        let colour = match part.kind {
            PartKind::Comment => Some(Colour::Comment),
            PartKind::Text => Some(Colour::Text),
            PartKind::RawBlock => Some(Colour::Drawing),
            PartKind::Word => {
                let item = items[..items.partition_point(|start| *start <= part.range.start)].last();
                let keyword = coloured.last().filter(|last| last.1 == Colour::Keyword);
                let declares = keyword.is_some_and(|(last, _)| {
                    DECLARING.contains(&&text[last.clone()]) && text[last.end..part.range.start].trim().is_empty()
                });
                if declares { Some(Colour::Declaration) } else { word_colour(text, &part.range, *item.unwrap_or(&0)) }
            }
        };
        coloured.extend(colour.map(|colour| (part.range, colour)));
    }
    coloured
}

/// Most keywords can be names too, so where the word stands counts. Its top-level statement begins at `item_start`.
fn word_colour(text: &str, range: &Range<usize>, item_start: usize) -> Option<Colour> {
    let (before, word, after) = (text[..range.start].trim_end_matches(' '), &text[range.clone()], &text[range.end..]);
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return Some(Colour::Number);
    }
    let item = first_word(&text[item_start..]);
    let begins_statement = before.is_empty() || before.ends_with(['\n', ';', '{']);
    let is_name = after.starts_with(['(', '[', ':', '.']) || after.trim_start_matches(' ').starts_with('=');
    let fits = |site: &Site| match site {
        Site::TopLevel => range.start == item_start || (before.ends_with(';') && !is_name),
        Site::Block | Site::Action | Site::Body => begins_statement && !is_name,
        Site::Input => item == "input" && !is_name,
        Site::Within(statement) => item == *statement && !is_name,
        Site::Expression | Site::Field | Site::Label => false,
    };
    if RESERVED.contains(&word) || KEYWORDS.iter().any(|row| row.word == word && row.sites.iter().any(fits)) {
        return Some(Colour::Keyword);
    }
    after.starts_with('(').then_some(Colour::Call)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, proptest};
    use proptest::test_runner::RngSeed;

    use super::colours;

    fn described(text: &str) -> String {
        let parts = colours(text).into_iter().map(|(range, colour)| format!("{colour:?}[{}]", &text[range]));
        Vec::from_iter(parts).join(" ")
    }

    #[test]
    fn a_keyword_is_coloured_only_where_it_is_one() {
        assert_eq!(
            described("piece start at \"S\" // here\ngoal start == at(é_1, 20)"),
            "Keyword[piece] Declaration[start] Keyword[at] Text[\"S\"] Comment[// here] Keyword[goal] Call[at] Number[20]"
        );
        assert_eq!(described("input {\n  line: line\n}"), "Keyword[input] Keyword[line]");
    }

    #[test]
    fn code_in_a_text_is_code_and_an_open_text_ends_with_its_line() {
        assert_eq!(
            described("print \"a{f(1)}b\nlet x"),
            "Keyword[print] Text[\"a{] Call[f] Number[1] Text[}b] Keyword[let] Declaration[x]"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gets_colours_in_order(text in "(let |input|\"|\"\"\"|//|[{}()\\\\\n ;aé1_🙂]){0,30}") {
            let mut end = 0;
            for (range, _) in colours(&text) {
                assert!(end <= range.start && !text[range.clone()].is_empty());
                end = range.end;
            }
        }
    }
}
