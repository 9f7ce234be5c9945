//! Specs and inputs as people save and paste them: the right answer, or a message that names the cause.

use crate::common::{Folder, Ran};

const SPEC: &str = "// 미로\ninput {\n    n: 1..9, m: 1..9\n    board n by m of \".벽\" once \"S\"\n}\n\
    let drawn = \"\"\"\n    a\n    b\n    \"\"\"\nprint rows, join(tiles()), len(drawn)\n";
const INPUT: &str = "2 3\nS.벽\n벽..\n";
const ANSWER: &str = "2 S.벽벽.. 3\n";

fn run(spec: impl AsRef<[u8]>, input: impl AsRef<[u8]>) -> Ran {
    Folder::with_spec(spec).maze_reading(&["run", "spec.maze"], input)
}

/// The same text, as various editors save it.
fn saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        windows.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.trim_end().into(),
        text.replace("    ", "\t").replace("2 3", "2\t3").into(),
        format!("\n\n{text}\n\n").into(),
    ]
}

#[test]
fn every_way_to_save_a_spec_or_an_input_gives_the_same_answer() {
    for spec in saved(SPEC) {
        assert_eq!(run(spec, INPUT).answer(), ANSWER);
    }
    for input in saved(INPUT) {
        assert_eq!(run(SPEC, input).answer(), ANSWER);
    }
    let drawn = "board \"\"\"\n    S.\n    .G\n    \"\"\"\nprint cols,\n    join(tiles())\n";
    assert_eq!(run(drawn.replace('\n', " \t\n"), "").answer(), "2 S..G\n");
}

#[test]
fn every_form_of_a_character_board_gives_the_same_answer() {
    let forms = [
        "2 3  \nS.벽 \t\n벽.. \n",
        "2\n3\n\nS.벽\n\n벽..",
        "  2 3\n  S.벽\n  벽..",
        "2 3\nS . 벽\n벽\t.\t.",
        "2 3 S.벽벽..",
        "2, 3, [\"S.벽\", \"벽..\"]",
        "n = 2, m = 3, grid = [['S', '.', '벽'],\n ['벽', '.', '.']]",
        "2 3\n{\"S.벽\",\n \"벽..\"}",
        "2 3\n\"S.벽\",\n\"벽..\"\n\x1a",
    ];
    for form in forms {
        assert_eq!(run(SPEC, form).answer(), ANSWER, "{form}");
    }
}

#[test]
fn every_form_of_a_number_board_gives_the_same_answer() {
    let spec = |size: &str| format!("input {{ board {size} of 0..9 }}\nprint rows, tiles()");
    let forms = ["1 2 3\n4 5 6", "123\n456", "1,2,3,\n4,5,6", "[1, 2, 3]\n[4, 5, 6]", "grid = [[1,2,3],[4,5,6]]"];
    for form in forms {
        assert_eq!(
            [run(spec(""), form).answer(), run(spec("2 by 3"), form).answer()],
            ["2 1 2 3 4 5 6\n"; 2],
            "{form}"
        );
    }
    for form in ["1 2 3 4 5 6", "1\n2 3 4 5\n\n6", "123456"] {
        assert_eq!(run(spec("2 by 3"), form).answer(), "2 1 2 3 4 5 6\n", "{form}");
    }
}

#[track_caller]
fn assert_names(ran: Ran, cause: &str) {
    assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{cause}: {ran:#?}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let inputs = [
        ("2\u{a0}3\nS..\n...", "non-breaking space"),
        ("2 3\nS..\u{a0}\n...", "non-breaking space"),
        ("2 3\nS.\u{200b}.\n...", "invisible character"),
        ("2 3 [“S..”, “...”]", "curly quote"),
        ("2 3\nS..\n…", "ellipsis"),
        ("２ 3\nS..\n...", "full-width"),
        ("2 3\ns..\n...", "upper and lower case"),
        ("3 2\nS..\n...", "swapped"),
        ("3 2 [\"S..\", \"...\"]", "swapped"),
        ("2;3\nS..\n...", "semicolons"),
        ("2.0 3\nS..\n...", "no point"),
        ("", "the input is empty"),
    ];
    for (input, cause) in inputs {
        assert_names(run(SPEC, input), cause);
    }
    // "벽" in CP949
    assert_names(run(SPEC, b"1 2\nS\xba\xae"), "CP949");
    assert_names(run(b"// caf\xe9\nprint 1", ""), "legacy encoding");
    assert_names(run(SPEC, b"\xff\xfe\0\0"), "UTF-32");
    assert_names(run("{\\rtf1 print 1}", ""), "rich text");
    assert_names(run("input { board }\nprint rows", "..\n \n.."), "the blank line above");
    let numbers = "input { n: 1..3, m: 1..9; board n by m of 0..9 }\nprint rows";
    for swapped in ["3 2\n1 2 3\n4 5 6", "3 2\n123\n456", "4 1\n1 2 3 4"] {
        assert_names(run(numbers, swapped), "swapped");
    }
}

#[test]
fn a_board_that_allows_any_tile_takes_none_by_accident() {
    let spec = "input { board }\nprint cols";
    let inputs = [
        ("..\u{a0}\n..\u{a0}", "non-breaking space"),
        (".\t#\n#\t.", "a tab"),
        ("“..”\n“..”", "curly"),
        ("…#\n#…", "ellipsis"),
    ];
    for (input, cause) in inputs {
        assert_names(run(spec, input), cause);
    }
    assert_eq!(run(spec, "벽\u{3000}＃").answer(), "3\n");
    assert_eq!(run("input { board of \"…#\" }\nprint cols", "…#").answer(), "2\n");
}

#[test]
fn a_row_of_brackets_is_not_left_unread() {
    assert_names(run("input { board 1 by 2 of \"()\" }\nprint rows", "()\n)("), "left over");
}
