//! Compiled loops against the evaluator, on random top-level code.

use mazelang::Engine;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::templates::{Grammar, Templates};
use super::{TwinSpec, load, on, seeds};

/// The names that it reads are those of `CONSTANTS` and `LOCALS`, and `i`, `p` and `ch`, which loops bind anew.
#[rustfmt::skip]
const GRAMMAR: &Grammar = &[
    ("int", &["0", "1", "2", "-3", "7", "n", "k", "i", "i", "i", "size", "p.row", "c.col", "len(xs)", "rows", "trio[2]", "len(w)"], &[
        "(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> / <divisor>)", "(<int> % <divisor>)", "-(<int>)", "abs(<int>)", "sign(<int>)",
        "min(<int>, <int>)", "max(<int>, <int>, <int>)", "gcd(<int>, 6)", "(<cell>).row", "(<dir>).col", "manhattan(<cell>, <cell>)", "code(<tile>)",
        "(if <bool> then <int> else <int>)", "(far[<cell>] otherwise <int>)", "(far[<cell>] + both[1][<cell>] otherwise <int>)", "digits[<int> % 5]", "(digits[far[<cell>] % 5] otherwise 2)",
        "xs[<int> % len(xs)]", "xs[0]", "table[<int> % 3][<int> % 3]", "table[1][i % 3]", "nested[<int> % 2][0]", "(m[<int> % 4] otherwise <int>)", "(lists[<int> % 3][0] otherwise -1)",
        "(table[i % 3][m[<int> % 4] % 3] otherwise 5)", "len(<ints>)", "sum(<ints>)", "len(s)", "len(visited)", "(max(<ints>) otherwise 0)", "(<trio>)[0]",
        "sum(<int> for i in <ints>)", "sum(<int> for i in <ints> if <bool>)", "sum(1 for p in <cells> for i in <ints> if <bool> if <bool>)", "len([<ints> for i in <ints> if <bool>])",
        "(min(<int> for i in <ints> if <bool>) otherwise 9)", "(max(far[p] for p in <cells>) otherwise -2)", "sum(a * b for (a, _, b) in trios)", "twice(<int>)", "seek(<ints>, <int>)",
        "(if <int> % 9 == 0 then <rare> else <int>)", "(shortest(to: level == i % 3) otherwise -1)",
    ]),
    ("rare", &[], &["3_000_000_000", "-4_000_000_000", "huge", "huge / 2", "huge + i - 4", "digits[i]", "abs(-huge - i % 2)", "(<int> / (i % 7))", "xs[<int>]", "far[<cell>]", "m[<int>]", "(-huge - 1)", "(broken otherwise 4)", "table[<int>][m[9]]"]),
    ("divisor", &["2", "3", "8", "-2", "size"], &["(abs(<int>) + 1)", "(-2 - abs(<int>))"]),
    ("bool", &["true", "on_off", "i % 2 == 0", "p on \".\"", "n < k"], &[
        "(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<int> < <int>)", "(<int> == <int>)", "(<int> >= <int>)", "(<cell> == <cell>)", "(<cell> < <cell>)",
        "(<dir> >= <dir>)", "(<cell> on \".b\")", "(<cell> on <tile>)", "(<tile> == <tile>)", "(<tile> <= <tile>)", "(<tile> in \"ab\")", "(<tile> in w)", "inside(<cell>)", "open(<cell>)",
        "(<cell> in <cells>)", "(<cell> in far)", "(<int> in <ints>)", "(<int> in [1, 3])", "(<int> in [<int>, k])", "(<cell> in visited)", "(<int> in s)", "(<int> in m)", "(<trio> < <trio>)", "(<trio> in trios)", "(<ints> == <ints>)",
        "any(<bool> for p in <cells>)", "all(<bool> for i in <ints>)", "any(<bool> for ch in <text>)", "(far[<cell>] > <int> otherwise <bool>)", "flags[<int> % 3]",
        "(i >= 0 and i < 5 and digits[i] > 1)", "(counts[i % 2] > counts[0])", "(<text> < <text>)",
    ]),
    ("cell", &["p", "p", "c", "top_left", "(2, 2)"], &[
        "(<cell> + <dir>)", "(<cell> - <dir>)", "(<int>, <int>)", "(if <bool> then <cell> else <cell>)", "(min(<cell> for i in <ints>) otherwise c)", "trail[<int> % len(trail)]", "(<trio>)[1]",
    ]),
    ("dir", &["up", "right", "dir(1, 1)"], &["turn(<dir>, <int>)", "turn(<dir>, 1)", "turn(<dir>, -1)", "-(<dir>)", "(<dir> * <int>)", "(<dir> + <dir>)", "(<cell> - <cell>)", "orthogonal[<int> % 4]", "dir(<int>, 0)"]),
    ("tile", &["\"a\"", "\".\"", "ch"], &["(board[<cell>] otherwise \"#\")", "(if <bool> then <tile> else <tile>)", "\"a.b\"[<int> % 3]", "w[<int> % len(w)]", "lower(<tile>)"]),
    ("text", &["w", "\"ab.\"", "ch"], &["(<text> + <tile>)", "\"{<int>}\"", "letters[<int> % 3]", "words[<int> % 3]", "(if <bool> then <text> else <tile>)", "same(<text>)"]),
    ("trio", &["trio"], &["(<int>, <cell>, <int>)", "trios[<int> % 3]", "(if <bool> then <trio> else <trio>)", "min(<trio>, <trio>)"]),
    ("ints", &["xs", "digits", "(0..3)", "(-1..i % 4)", "table[0]", "span"], &[
        "[<int>, <int>]", "(<int> % 3..<int> % 5)", "[<int> for i in <ints> if <bool>]", "[<int> for p in <cells> for i in 1..2]", "sorted(<ints>)", "list(s)", "list(m)", "table[<int> % 3]",
        "(if <bool> then <ints> else <ints>)", "(lists[<int> % 3] otherwise [])", "same(<ints>)", "(huge - 2..huge)", "list({<int> for i in <ints>})", "xs[0..len(xs) / 2]",
    ]),
    ("cells", &["cells(\"a\")", "cells()", "visited", "set(trail)"], &["{<cell>, <cell>}", "{<cell> for p in <cells> if <bool>}", "set(far)", "(<cells> - <cell>)"]),
    ("do", &["n += 1", "k = (k + i) % 100", "on_off = not on_off", "xs[0] = i", "s += i", "c = p", "table[i % 3][0] += 1", "visited += p"], &[
        "n = <int> % 1000", "if i > 1 { k = <rare> % 9 }", "n = sum(<rare> for i in <ints>) % 9", "k += <int> % 7", "n = <int>", "c = <cell>", "on_off = <bool>", "trio = <trio>", "w = (w + <text>)[0..len(w) % 3]", "w += <tile>", "ch = <tile>",
        "xs[<int> % len(xs)] = <int>", "xs[<int> % len(xs)] += <int> % 9", "xs += [<int>]", "if len(xs) > 2 { xs = xs[<int> % 2..len(xs) - 2] }", "xs = (<ints> + [1, 2])[0..1]",
        "table[<int> % 3][<int> % 3] = <int>", "table[<int> % 3][<int> % 3] *= <int> % 3", "table[<int> % 3] = table[<int> % 3]", "table[<int> % 3] = 1..3", "table[1] = (xs * 3)[0..2]",
        "flags[<int> % 3] = <bool>", "letters[<int> % 3] = <text>", "letters[<int> % 3] = <tile>", "trail += [<cell>]", "trail[0] = <cell>", "trail[0] += <dir>", "s += <int> % 90", "s -= <int>",
        "m[<int> % 4] = <int>", "m[i % 90] = (m[i % 90] otherwise 0) + 1", "lists[<int> % 3] = (lists[i % 3] otherwise []) + [<int>]", "visited += <cell>", "visited -= <cell>",
        "visited = cells(\"ab\")", "if true { let old = visited; <do>; visited += p; <do>; k += len(old) + len(visited) }", "if len(trail) > 1 { trail = trail[0..len(trail) - 2] }",
        "if true { xs += [i]; <do>; xs = xs[0..<int> % len(xs)]; <do> }", "if true { let own = [i]; for i in <ints> { own += [i]; <do>; n += own[len(own) - 1] % 2 }; own = own[0..-1]; own += [2]; xs = own }",
        "if true { let old = xs; <do>; <do>; k += sum(old) % 5 }", "if true { let old = table; <do>; <do>; table = old }", "if true { let row = table[i % 3]; <do>; row[0] = 4; <do>; n += row[1] % 3 }",
        "if true { let lazy = <rare>; <do>; if <bool> { n = lazy % 10 } }", "if true { let many = counts[i % 2]; on_off = many > 5 }", "if true { let (a, q, _) = <trio>; c = q; n = a % 50 }",
        "if <bool> { <do> }", "if <bool> { <do> } else if <bool> { <do> } else { <do> }", "for i in <ints> { <do>; <do> }", "for i in <ints> { <do>; if <bool> { break }; <do> }",
        "for p in <cells> { <do> }", "for p in trail { <do> }", "for row in table { <do>; n += row[0] % 3 }", "for word in words { k += len(word); <do> }", "for (i, p, _) in trios { <do> }",
        "if true { let left_over = <int> % 6; while left_over > 0 and <bool> { left_over -= 1; <do>; if <bool> { break } } }", "print <int>, <text>", "require <bool> or i < 9",
    ]),
];

const CONSTANTS: &str = r##"
    board """
    S.a.#.b.
    .#.a..#.
    ..b#a...
    """
    wall "#"
    var level: 0..70 = 0
    move climb(by in 1..2) { require level < 70; level += 1 }
    let far = distances("S")
    let both = [far, distances("b")]
    let (size, huge) = (rows + 2, 9_223_372_036_854_775_807)
    let broken = far[(0, 99)]
    let digits = [3, 1, 4, 1, 5]
    let span = 2..14
    let nested = [[1], [2, 3]]
    let trios = [(1, (1, 1), 2), (4, (2, 3), 0), (-2, (9, 9), 7)]
    let words = ["a", "bb", ""]
    let counts = [ways(to: level == 2), ways(to: level == 70)]
    fn same(x) = x
    fn twice(x) = x + x
    fn seek(values, wanted) {
        let (steps, met) = (0, [])
        for value in values { if value == wanted { return steps + len(met) }; steps += 1; met += [value] }
        return -1
    }
"##;

const LOCALS: &str = r#"
    let (n, k, c, on_off, trio, w, ch, p) = (1, 5, (1, 1), false, (0, (1, 2), 3), "ab", "a", (1, 1))
    let (xs, table, flags, letters) = ([2, 0, 1], [[0, 1, 2]] * 3, [true, false, true], list("abc"))
    let (s, m, lists, visited, trail) = ({1}, {0: 1}, {0: [1]}, cells("S"), [(1, 1)])
"#;

const RESULTS: &str =
    "n, k, c, on_off, trio, w, ch, xs, table, flags, letters, s, list(m), values(m), values(lists), visited, trail";

/// A loop at the top level, which can print, or in a `fn`, which can hold a `while`.
fn script(seed: u64, random: &mut ChaCha8Rng) -> String {
    let (origin, wrap) = (random.random_range(0..2), if random.random_bool(0.15) { "wrap" } else { "" });
    let mut templates = Templates::new(GRAMMAR, random);
    let head =
        ["for i in 0..11 {", "for i in digits + digits {", "let i = 0; while i < 9 { i += 1;"][seed as usize % 3];
    let code = if seed % 6 < 2 || seed % 6 == 3 {
        templates.absent.push("while");
        let body = templates.fill("<do>\n<do>\nprint <int>, <bool>\n<do>", 4);
        format!("if true {{{LOCALS}\n{head}\n{body}\n}}\nprint {RESULTS}\n}}")
    } else {
        templates.absent.extend(["print", "require"]);
        let body = templates.fill("<do>\n<do>\nif <bool> { log += [<int>] }\n<do>", 4);
        format!("fn work() {{{LOCALS}let log = [0]\n{head}\n{body}\n}}\nreturn (log, {RESULTS})\n}}\nprint work()")
    };
    format!("origin {origin}\n{wrap}{CONSTANTS}\n{code}")
}

fn outcome(spec: &TwinSpec, engine: Engine) -> Result<Vec<String>, String> {
    spec.run("", &on(engine)).map_err(|error| {
        let report = &error.reports()[0];
        format!("{error} at {:?}:{:?}", report.line(), report.column())
    })
}

#[test]
fn compiled_loops_print_and_fail_as_the_evaluator_does() {
    let (mut answered, mut failed) = (0, 0);
    for (seed, mut random) in seeds(120) {
        let text = script(seed, &mut random);
        let spec = load(&text);
        let expected = outcome(&spec, Engine::Reference);
        assert_eq!(outcome(&spec, Engine::Native), expected, "seed {seed}:\n{text}");
        answered += usize::from(expected.is_ok());
        failed += usize::from(expected.is_err());
    }
    assert!(answered > 60 && failed > 5, "{answered} and {failed}");
}

#[test]
fn a_loop_that_keeps_defying_guesses_is_still_right() {
    let spec = load(
        "fn mixed(n) {
            let (total, texts) = (0, list(\"ab\") + [\"cd\"])
            for i in 1..n {
                for j in i * 5_000_000_000..i * 5_000_000_000 + 2 { total += j % 7 + i / -3 }
                total += len(texts[i % 3])
            }
            return total
        }
        print mixed(20_000)",
    );
    for engine in [Engine::Auto, Engine::Native] {
        assert_eq!(outcome(&spec, engine), outcome(&spec, Engine::Reference));
    }
}

#[test]
fn compiled_loops_keep_to_the_limits() {
    let endless = load("fn spin(n) { let k = n; while k > 0 { k = k % 5 + 1 }; return k }\nprint spin(1)");
    assert!(outcome(&endless, Engine::Auto).unwrap_err().contains("`while` limit"));
    let long = load("print sum(a % 2 for a in 1..100_000 for b in 1..100_000)");
    assert!(outcome(&long, Engine::Auto).unwrap_err().contains("loop limit"));
}

/// Copies count towards the loop limit, so a copy at each write would reach it.
#[test]
fn nothing_that_a_loop_has_finished_with_makes_a_write_copy() {
    let rounds = [
        "let before = last(t[0]); t[0][i] = before + i",
        "let size = sum(len(row) for row in t); t[0][i] = size",
        "if i > 0 { let old = xs; k += old[i - 1] % 2 }; let v = k % 7; xs[i] = v",
        "k += (if i > 0 then xs else t[0])[m[i]] otherwise 1; xs[i] = k",
        "if any(x > 0 for x in xs) { k += 1 }; let found = m[i]; xs[i] = found otherwise 2",
    ];
    for round in rounds {
        let spec = load(&format!(
            "fn last(items) = items[len(items) - 1]
            if true {{
                let (xs, t, m, k) = ([1] * 400_000, [[1] * 400_000, [1]], {{0: 0}}, 0)
                for i in 1..8_000 {{ {round} }}
                print k, sum(xs), sum(t[0])
            }}"
        ));
        assert_eq!(outcome(&spec, Engine::Auto), Ok(outcome(&spec, Engine::Reference).unwrap()), "{round}");
    }
}

#[test]
fn stats_name_the_slow_statement_and_what_a_loop_leaves_to_the_evaluator() {
    let stats =
        super::compiling::stats("let words = len({\"{i % 7}\" for i in 1..150_000})\nprint 1\nprint words", "auto");
    let lines = Vec::from_iter(stats["statements"].as_array().unwrap().iter().map(|own| own["line"].as_i64().unwrap()));
    assert!([1, 2, 3].iter().all(|line| lines.contains(line)), "{stats}");
    let mut uncompiled = stats["uncompiled"].as_array().unwrap().iter();
    assert!(uncompiled.any(|own| own["part"] == "loop" && own["code"] == "\"{i % 7}\""), "{stats}");
    assert_eq!(stats["engine"], "native");
}
