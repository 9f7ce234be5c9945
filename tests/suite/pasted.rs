//! Specs and inputs as people save and paste them: the right answer, or a message that names the cause.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
        ("2.5 3\nS..\n...", "not a whole number"),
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

/// Each input gives `answer`, and no warning.
#[track_caller]
fn assert_reads(spec: &str, inputs: &[&str], answer: &str) {
    let folder = Folder::with_spec(spec);
    let mut wrong = Vec::new();
    for input in inputs {
        let ran = folder.maze_reading(&["run", "spec.maze"], input);
        if ran.stdout.trim_end() != answer || !ran.stderr.is_empty() {
            wrong.push(format!("{input}\ngave {}{}", ran.stdout, ran.stderr));
        }
    }
    assert!(wrong.is_empty(), "{spec}\n{}", wrong.join("\n"));
}

#[test]
fn a_number_board_is_read_from_a_literal_of_any_language() {
    let forms = [
        "Example 1:\n\nInput: grid = [[1,2,3],[4,5,6]]\nOutput: 7\nExplanation: It takes 7.\nSee 2 above.",
        "**Input:** grid = [[1,2,3],[4,5,6]]",
        "# the floor\ngrid: list[list[int]] = [\n  [1, 2, 3],  # 0\n  # next\n  [4, 5, 6],\n]",
        "((1, 2, 3), (4, 5, 6))",
        "[(1, 2, 3), (4, 5, 6)]",
        "{\"level\": {\"grid\": [[1, 2, 3], [4, 5, 6]]}}",
        "export const grid: number[][] = [[1, 2, 3], /* 9 */ [4, 5, 6]]; // 2 rows",
        "private static final int[][] GRID = new int[][] {{1, 2, 3}, new int[] {4, 5, 6}};",
        "var g = List.of(List.of(1, 2, 3), Arrays.asList(4L, 5L, 6L));",
        "int grid[2][3] =\n{\n  {1, 2, 3},\n  {4, 5, 6}\n};",
        "std::vector<std::vector<int>> grid{{1, 2, 3}, {4, 5, 6}};",
        "std::array<std::array<int, 3>, 2> grid = {{{1, 2, 3}, {4, 5, 6}}};",
        "int[,] grid = new int[2, 3]\n{ {1, 2, 3}, {4, 5, 6} };",
        "var g = new List<List<int>>() { new() {1, 2, 3}, new List<int> {4, 5, 6} };",
        "grid := [][]int{{1, 2, 3}, {4, 5, 6}}",
        "var grid = [2][3]int{[3]int{1, 2, 3}, {4, 5, 6}}",
        "let mut grid: Vec<Vec<u8>> = vec![vec![1u8, 2, 3], vec![4, 5, 6]];",
        "const GRID: [[i32; 3]; 2] = [[1, 2, 3], [4, 5, 6]];",
        "let grid: &[&[i32]] = &[&[1, 2, 3], &[4, 5, 6]];",
        "val grid = arrayOf(intArrayOf(1, 2, 3), intArrayOf(4, 5, 6))",
        "val grid = Array(Array(1, 2, 3), Array(4, 5, 6))",
        "let grid: [[Int]] = [[1, 2, 3], [4, 5, 6]]",
        "GRID = [[1, 2, 3], [4, 5, 6]].freeze",
        "$grid = array(array(1, 2, 3), array(4, 5, 6));",
        "array([[1, 2, 3],\n       [4, 5, 6]], dtype=int8)",
        "a = np.array([[1., 2., 3.], [4., 5., 6.]], np.float32)",
        "[[np.int64(1), np.int64(2), np.int64(3)], [4, 5, 6]]",
        "[[1. 2. 3.]\n [4. 5. 6.]]",
        "1.0e+00 2.00 3\n4 5 0.6e1",
        "```text\n1 2 3\n4 5 6\n```",
        "The floor:\n~~~\n1 2 3\n# a remark\n4 5 6\n~~~",
    ];
    for size in ["", "2 by 3"] {
        assert_reads(&format!("input {{ board {size} of 0..9 }}\nprint rows, tiles()"), &forms, "2 1 2 3 4 5 6");
    }
    let keyed =
        ["h: 2\nw: 3\ntiles:\n1 2 3\n4 5 6", "{\"h\":2,\"w\":3,\"a\":[1,2,3,4,5,6]}", "int h = 2, w = 3;\n123456"];
    assert_reads("input { h: int, w: int, board h by w of 0..9 }\nprint rows, tiles()", &keyed, "2 1 2 3 4 5 6");
}

#[test]
fn a_character_board_is_read_from_a_literal_of_any_language() {
    let forms = [
        "Input: grid = [\"#.S\",\"..#\"]",
        "{\"rows\": [\"#.S\", \"..#\"]}",
        "('#.S', '..#')",
        "# my level\nlevel = [\n    list(\"#.S\"),  # top\n    list(\"..#\"),\n]",
        "char[][] g = {\"#.S\".toCharArray(), {'.', '.', '\\u0023'}};",
        "const char *g[] = {\"#.S\", \"..#\"};",
        "g := [][]byte{[]byte(\"#.S\"), []byte(\"..#\")}",
        "let g = vec![\"#.S\".to_string(), String::from(\"..#\")];",
        "let g = [b\"#.S\", b\"..#\"];",
        "g = %w[#.S ..#]",
        "const g = [`#.S`, `..#`].map(row => row.split(''));",
        "let g = vec![\"#.S\".chars().collect::<Vec<_>>(), vec!['.', '.', '#']];",
        "val g = listOf(\"#.S\", \"..#\")",
        "array([['#', '.', 'S'],\n       ['.', '.', '#']], dtype='<U1')",
        "[['#' '.' 'S']\n ['.' '.' '#']]",
        "[[#, ., S], [., ., #]]",
        "level = \"\"\"\\\n#.S\n..#\"\"\"",
        "const level = `\n#.S\n..#\n`;",
        "level = \"#.S\\n..#\\n\"",
        "Input:\n#.S\n..#",
        "```\n#.S\n..#\n```\n",
    ];
    for clauses in ["", "of \".#S\"", "2 by 3", "pad \" \""] {
        assert_reads(&format!("input {{ board {clauses} }}\nprint rows, join(tiles())"), &forms, "2 #.S..#");
    }
}

#[test]
fn what_could_be_a_value_is_not_taken_for_code() {
    let open = "input { board }\nprint rows, join(tiles())";
    for rows in
        ["~~~\nS~G\n~~~", "//.\n/*/\n#ab", "a=1\nb:2", "(())\n()()", "1((1,\n),,,(\n,,)))", "[[]].\n[].[]", "`.`\n`.."]
    {
        assert_reads(open, &[rows], &format!("{} {}", rows.lines().count(), rows.replace('\n', "")));
    }
    assert_reads(open, &[r#"["\/", "/\"]"#, r#"["\\/", "/\\"]"#], r"2 \//\");
    let words = "input { repeat { s: text } }\nprint join(s, \"|\")";
    assert_reads(words, &["let a: # b // c;"], "let|a:|#|b|//|c;");
    assert_reads(words, &[r#"["a'", "c\"d"]"#, r#"String[] s = {"a\'", "c\u0022d"};"#], "a'|c\"d");
    assert_reads("input { who: text, repeat { s: text } }\nprint who, s", &["ann [\"a\"]", "ann {\"a\"}"], "ann a");
    assert_reads("input { repeat { c: int, d: int } }\nprint c", &["(1, 2) (3, 4)", "((1, 2), (3, 4))"], "1 3");
}

#[test]
fn an_empty_list_counts_wherever_it_stands() {
    let lengths = "print [len(row) for row in x]";
    let forms = ["[[], [1, 2], []]", "((), (1, 2), ())", "vec![vec![], vec![1, 2], Vec::new()]"];
    assert_reads(&format!("input {{ repeat {{ repeat {{ x: int }} }} }}\n{lengths}"), &forms, "0 2 0");
    assert_reads(&format!("input {{ repeat 3 {{ repeat {{ x: int }} }} }}\n{lengths}"), &forms, "0 2 0");
    assert_reads("input { cases until end, repeat { x: int } }\nprint len(x)", &["[1]\n[]"], "1\n0");
    let pairs = format!("input {{ repeat {{ repeat {{ x: int }}, _k: int }} }}\n{lengths}");
    assert_reads(&pairs, &["[[[1, 2], 7], [[], 8]]"], "2 0");
    assert_reads("input { repeat 0 { _a: int }, repeat { x: int } }\nprint x", &["[] [1]", "[1]"], "1");
}

#[test]
fn random_lists_are_read_in_every_notation() {
    let notations = [("[", "]"), ("(", ",)"), ("vec![", "]"), ("listOf(", ")"), ("new int[] {", "}"), ("[]int{", "}")];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut input, mut answer) = (String::new(), String::new());
    for _ in 0..200 {
        let (open, close) = notations.choose(&mut random).unwrap();
        let gap = [",", ", ", ", // one more\n", " /* 5 */, "].choose(&mut random).unwrap();
        let list = |elements: &[String]| format!("{open}{}{close}", elements.join(gap));
        let (mut rows, mut printed) = (Vec::new(), Vec::new());
        for _ in 0..random.random_range(1..4) {
            let row: Vec<String> =
                (0..random.random_range(0..3)).map(|_| random.random_range(-9..99).to_string()).collect();
            rows.push(list(&row));
            printed.push(row.join(" "));
        }
        input += &format!("{}{};\n", ["", "x = ", "Input: let x = "].choose(&mut random).unwrap(), list(&rows));
        answer += &format!("<{}>\n", printed.join("|"));
    }
    let spec = "input { cases until end, repeat { repeat { x: int } } }\nprint \"<\" + join(x, \"|\") + \">\"";
    assert_eq!(run(spec, input).answer(), answer);
}

#[test]
fn code_that_does_not_spell_out_whole_values_is_refused() {
    let inputs = [
        ("[[1. 1.5]\n [2. 3.]]", "not a whole number"),
        ("[[1.0000000000000000001]]", "not a whole number"),
        ("[[1e19]]", "64 bits"),
        ("array([[1, 2, ..., 8, 9]], shape=(1, 2000))", "abridged"),
        ("[[1 2]\n ...\n [3 4]]", "abridged"),
        ("g = vec![vec![0; 3]; 2];", "expected an int"),
        ("int[][] g = new int[2][3];", "expected an int"),
        ("g = np.zeros((2, 3))", "expected an int"),
        ("g = np.array([[1, 2], [3, 4]]).T", "left over"),
        ("g = [[1, 2]].map(r => r.reverse())", "left over"),
        ("1 # 0\n1 # 0", "expected an int"),
        ("Input: g = [[1, null]]", "`null`"),
    ];
    for (input, cause) in inputs {
        assert_names(run("input { board of int }\nprint rows", input), cause);
    }
    assert_names(run("input { board }\nprint rows", "[\"S..\", ..., \"..G\"]"), "abridged");
}

#[test]
fn an_emoji_is_one_tile_with_or_without_its_selector() {
    let uses = "let heart = \"❤\u{fe0f}\"\nprint cols, cell(heart), board[top_left] == heart, \
        [t == \"❤\u{fe0f}\" for t in tiles()], board[top_left] in [heart], heart";
    let answer = "2 1 1 true true false true ❤\u{fe0f}";
    let forms = ["❤\u{fe0f}1\u{fe0f}\u{20e3}", "❤1", "[[\"❤\u{fe0f}\", \"1\"]]", "[\"\\u2764\\ufe0f1\"]"];
    for clauses in ["", "1 by 2 of \"1\" once \"❤\u{fe0f}\"", "pad \"❤\u{fe0f}\""] {
        assert_reads(&format!("input {{ board {clauses} }}\n{uses}"), &forms, answer);
    }
    assert_reads(&format!("board \"\"\"\n❤\u{fe0f}1\n\"\"\"\n{uses}"), &[""], answer);
    for joined in ["👍🏽.", "👩\u{200d}🚀.", "🇰🇷.", "e\u{301}."] {
        assert_names(run("input { board }\nprint cols", joined), "several characters");
    }
}

#[test]
fn every_style_of_fenced_board_gives_the_same_fences() {
    let light = "┌───────┬───┐\n│       │   │\n├───╴   ╵   │\n│           │\n└───────────┘";
    let restyled = |pen: &str| -> String {
        light
            .chars()
            .map(|c| "─│┌┐└┘├┬╴╵".chars().zip(pen.chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1))
            .collect()
    };
    let styles = ["━┃┏┓┗┛┣┳╸╹", "═║╔╗╚╝╠╦═║", "─│╭╮╰╯├┬╴╵", "-|++++++++"].map(restyled);
    let mut forms = vec![
        light,
        "+--+--+--+\n|     |  |\n+--+  +  +\n|        |\n+--+--+--+",
        " _ _ _\n|_  | |\n|_ _ _|",
        "_______\n|_  | |\n|_____|",
        " __ __ __\n|__   |  |\n|__ __ __|",
        " ___________\n|       |   |\n|___    |   |\n|           |\n|___________|",
        "┌───┬─┐\n├─╴ ╵ │\n└─────┘",
        "┌─┬┐\n├╴╵│\n└──┘",
    ];
    forms.extend(styles.iter().map(String::as_str));
    let fences = "print [join(letter(d) for d in orthogonal if fence(c, d)) for c in cells()]";
    assert_reads(&format!("input {{ board fenced }}\n{fences}"), &forms, "dlu ru lru dlu d dr");
    for form in forms {
        assert_reads(&format!("board fenced \"\"\"\n{form}\n\"\"\"\n{fences}"), &[""], "dlu ru lru dlu d dr");
    }
}

#[test]
fn many_boards_and_lists_on_one_line_take_linear_time() {
    let many = 100_000;
    for (item, round) in [("g: grid 1 by 2 of int", "1 2 "), ("g: grid 2 by 2", "#..# "), ("repeat { g: int }", "[],")]
    {
        let spec = format!("input {{ repeat {{ {item} }} }}\nprint len(g)");
        let input = if round == "[]," { format!("[{}]", round.repeat(many)) } else { round.repeat(many) };
        assert_eq!(run(spec, input).answer(), format!("{many}\n"));
    }
}

#[test]
fn an_image_is_called_one() {
    for start in [&b"\x89PNG\r\n\x1a\n\0\0\0\r"[..], b"\xff\xd8\xff\xe0", b"GIF89a\x01\0"] {
        assert_names(run(SPEC, start), "is an image");
        assert_names(run(start, ""), "is an image");
    }
}

#[test]
fn nothing_is_dropped_merged_or_swapped_without_a_word() {
    let sokoban = "input { board of \"#@$. \" pad \" \" }\nprint rows";
    let numbers = "input { board of int }\nprint rows";
    let lists = "input { repeat { repeat { a: int } } }\nprint len(a)";
    let doubtful = [
        (sokoban, "#####\n#@$.# old one\n#####", "is not allowed"),
        (sokoban, "#####\n#@$.#\n# BB # \n#####", "is not allowed"),
        (numbers, r#"{"width": 2, "grid": [[0,1],[1,0]]}"#, "read as one row"),
        (numbers, "grid = [0,1],[1,0]", "read as one row"),
        (numbers, "int g[2][2] = {0,1,2,3};", "read as one row"),
        (numbers, "val g = Array(2) { IntArray(3) }", "Array"),
        (lists, "List.of(List.of(1), new ArrayList<>(5))", "List"),
        (lists, r#"{"0": [1,2], "1": []}"#, "empty list is left over"),
        ("input { repeat { a: int } }\nprint a", "auto a = vector<int>(5, 0);", "vector"),
        ("input { s: text, t: text }\nprint s", r#"{"t": "ab", "s": "cd"}"#, "`t` is read as `s`"),
        (
            "input { k: int, board 2 by 2 of int }\nprint k",
            r#"{"grid": [[0,1],[1,0]], "k": 7}"#,
            "`grid` is read as `k`",
        ),
        ("input { board }\nprint rows", "~~~\nS.#\n~~~", "code fence"),
        ("input { board of \"S.#\" }\nprint rows", "Input: n = 2, grid = [\"S.\", \"#.\"]", "maze::"),
    ];
    for (spec, input, cause) in doubtful {
        let said = run(spec, input).stderr;
        assert!(said.contains("maze::") && said.contains(cause) && !said.contains("U+0009"), "{input}\n{said}");
    }
}

#[test]
fn problem_pages_and_strings_of_lines_are_read_in_their_other_forms() {
    let pages = [
        "g = [[0,1]]\nOutput: 2\n\ng = [[1]]\nOutput: 1\n",
        "输入：g = [[0,1]]\n输出：2\n\n输入：g = [[1]]\n输出：1\n",
    ];
    for page in pages {
        assert_eq!(run("input { cases until end; board of int }\nprint cols", page).answer(), "2\n1\n");
    }
    let numbers =
        ["Input\ngrid =\n[[0,1],[2,3]]\nOutput\n2", "std::array<std::array<int, 2>, 2> g = {{ {0,1}, {2,3} }};"];
    assert_reads("input { board of int }\nprint rows, join(tiles())", &numbers, "2 0123");
    let lines = [r#"{"grid": "S.\n#G"}"#, r#"{"grid": "S.\r\n#G"}"#, "g = \"\"\"\nS.\n#G\n\"\"\".split()"];
    assert_reads("input { board of \"S.#G\" }\nprint rows, join(tiles())", &lines, "2 S.#G");
}

#[test]
fn a_line_is_neither_stripped_nor_suspected() {
    let folder = Folder::with_spec("input { key: text, repeat { s: line } }\nprint key, join(s, \"|\")");
    let lines = ["[\"a\", \"b\"]", "int g[] = {1, 2}; // two", "Output: 3", "key: (1)", "`\\n`"];
    for end in ["\n", "\r\n"] {
        let ran = folder.maze_reading(&["run", "spec.maze"], format!("rows: {}{end}", lines.join(end)));
        assert_eq!((ran.stdout, ran.stderr), (format!("rows: {}\n", lines.join("|")), String::new()));
    }
}

#[test]
fn fences_around_lines_are_dropped_only_if_they_do_not_fit() {
    let input = "```text\n1\n# one\n```\n";
    let counted = Folder::with_spec("input { n: int, repeat n { s: line } }\nprint s");
    assert_eq!(counted.maze_reading(&["run", "spec.maze"], input).answer(), "# one\n");
    let open = Folder::with_spec("input { repeat { s: line } }\nprint len(s)");
    assert_eq!(open.maze_reading(&["run", "spec.maze", "--json"], input).codes(), ["maze::suspect_input"]);
}
