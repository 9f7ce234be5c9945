//! A bad program in each file of tests/errors, and a snapshot of what its user sees. It is given to `maze run`, unless
//! it has a line `// command: …`, and with the options of a line `// options: …`. After adding a file,
//! `INSTA_UPDATE=always cargo test errors` writes its snapshot.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::common::{Folder, MAZE, project};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

#[test]
#[cfg(unix)]
fn every_bad_program_gets_its_report() {
    for path in files("tests/errors", "maze") {
        let spec = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let setting = |name: &str| spec.lines().find_map(|line| line.strip_prefix(name));
        let options = setting("// options: ").unwrap_or_default();
        let mut command = Command::new(MAZE);
        command.arg(setting("// command: ").unwrap_or("run")).arg(path.file_name().unwrap());
        command.args(options.split_whitespace());
        let ran = command.current_dir(project("tests/errors")).stdin(Stdio::null()).output().unwrap();
        let [output, reports] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let reports: Vec<&str> = reports.lines().map(str::trim_end).collect();
        let seen = format!("{}\n{output}{}", reports.join("\n"), ran.status);
        insta::with_settings!({ snapshot_path => "../errors", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), seen);
        });
    }
}

/// A code that no spec can cause on its own is tested with its feature.
#[test]
fn every_code_is_in_a_snapshot_or_in_a_test() {
    let tests = [files("tests/errors", "snap"), files("tests/suite", "rs")].concat();
    let tests: String = tests.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let rows = include_str!("../../src/diagnostic/code.rs").lines().filter(|line| line.ends_with("\";"));
    let codes: Vec<&str> = rows.map(|row| row.split('"').nth(1).unwrap()).collect();
    let is_tested = |code: &&str| {
        [format!("maze::{code}\n"), format!("maze::{code}\""), format!("\"{code}: ")]
            .iter()
            .any(|form| tests.contains(form))
    };
    assert!(codes.len() > 40);
    assert_eq!(codes.into_iter().filter(|code| !is_tested(code)).collect::<Vec<&str>>(), [""; 0]);
}

#[test]
fn a_route_file_with_too_few_routes_is_an_error() {
    let folder = Folder::with_spec("input { cases counted }\nmove wait { }\ngoal true").with("route", "wait\nwait\n");
    let ran = folder.maze_reading(&["verify", "spec.maze", "--route", "route", "--json"], "3");
    assert_eq!(ran.codes(), ["maze::route"]);
}

#[test]
fn columns_count_characters_on_lines_of_any_length() {
    let long = format!("print {}oops", "1, ".repeat(40_000));
    for (line, column) in
        [("print \"미로\", 출구", 13), ("\tprint\toops", 8), ("print \"🙂\", oops", 12), (&long, 120_007)]
    {
        let folder = Folder::with_spec(format!("// 첫 줄\n{line}"));
        let report = &folder.maze(&["run", "spec.maze", "--json"]).reports()[0];
        assert_eq!((&report["line"], &report["column"]), (&2.into(), &column.into()));
        let drawn = folder.maze(&["run", "spec.maze"]).stderr;
        assert!(drawn.contains(&format!("[spec.maze:2:{column}]")) && drawn.len() < 1000, "{drawn}");
    }
}

#[test]
fn a_terminal_obeys_nothing_in_a_report() {
    let ran = Folder::with_spec("input { n: int }\nprint n").maze_reading(&["run", "spec.maze"], "\x1b[2J");
    assert!(ran.stderr.contains("a control character") && !ran.stderr.contains('\x1b'), "{}", ran.stderr);
}

/// Each mistake, and a part of its hint.
const HABITS_IN_A_MOVE: &[(&str, &str)] = &[
    ("n++", "`+= 1`"),
    ("n--", "`-= 1`"),
    ("int x = 3", "`let NAME"),
    ("var x = 3", "a local is declared with `let`"),
    ("x = 3", "declare a local with `let`"),
    ("if (n == 0) step(me, d)", "braces"),
    ("if n == 0:", "braces"),
    ("if n == 0\n{ }", "same line"),
    ("if n == 0 { } elif n == 1 { }", "`else if`"),
    ("if n = 0 { }", "`==`"),
    ("for (int i = 0; i < 3; i++) { }", "`for i in 1..n"),
    ("for i in range(3) { }", "`1..5`"),
    ("return false", "a false `require`"),
    ("assert n == 0", "`require"),
    ("require !free(me)", "`not`"),
    ("require n <> 0", "`!=`"),
    ("require board[1, 2] == \".\"", "`board[(row, col)]`"),
    ("require board[me] == '.'", "double quotes"),
    ("require me on G", "\"G\""),
    ("me.step(d)", "no methods"),
    ("step(me, north)", "`up`"),
    ("let x: int = 3", "inferred"),
    ("let r, c = me", "`(a, b)`"),
    ("for r, c in cells() { }", "`(a, b)`"),
    ("let (r, c) = me; (r, c) = (c, r)", "each on its own"),
    ("let xs = [1]; xs.append(2)", "`xs += [x]`"),
    ("n = n << 1", "no bit operators"),
    ("n = 2 ** 3", "`pow(a, n)`"),
    ("n = 1.5", "no fractions"),
    ("n = 1e9", "decimal digits"),
    ("n = n > 0 ? 1 : 0", "`if a then b else c`"),
    ("n = 1 if n > 0 else 0", "`if a then b else c`"),
    ("n = [1][0:1]", "`xs[a..b]`"),
    ("let xs = 3 * [0]", "`xs * n`"),
    ("let xs = {1: 2, 3}", "`key: value`"),
    ("let xs = {1, 2: 3}", "`key: value`"),
    ("let m = dict()", "`{:}`"),
    ("label = f\"{n}\"", "leave out the `f`"),
    ("n = n\n+ 1", "end that line with the operator"),
    ("# note", "`//`"),
    ("/* note */", "`//`"),
];

const HABITS_AT_THE_TOP: &[(&str, &str)] = &[
    ("k = 5", "`let NAME"),
    ("def f(x): return x", "`fn twice"),
    ("#include <iostream>", "`use"),
    ("cout << 1", "`print a, b`"),
    ("fn f() { return 1, 2 }", "`return (a, b)`"),
    ("fn f() { return }", "`return VALUE`"),
    ("fn f(x) { x = 1; return x }\nprint f(2)", "copy it into a local"),
    ("fn f(x) { print x; return x }", "return the value"),
    ("fn f(x) { require x; return x }", "return a bool"),
    ("return 1", "body of a `fn`"),
    ("print states(from: top_left)", "`from: { me = c }`"),
    ("print (1,)", "`[x]`"),
    ("var k: set of list 2 of 0..1 = {}", "`set of` comes last"),
    ("print shortest(to = true)", "colon"),
    ("print 1..<5", "both ends"),
    ("print [1][-1]", "len(xs) - 1"),
    ("print if true then 1\nprint 2", "needs an `else`"),
    ("goal me at \".\"", "`me on"),
    ("walls \"#\"", "did you mean `wall`?"),
    ("var k: int = 0", "needs a range"),
    ("input { a, b: 1..9 }", "limits of its own"),
    ("input { int a }", "`n: int`"),
];

#[test]
fn the_habits_of_other_languages_get_a_hint() {
    let in_moves = HABITS_IN_A_MOVE.iter().map(|(line, hint)| (format!("move m(d in king) {{\n{line}\n}}"), hint));
    for (mistake, hint) in in_moves.chain(HABITS_AT_THE_TOP.iter().map(|(line, hint)| (line.to_string(), hint))) {
        let spec = format!("board 2 by 2\npiece me at top_left\nvar n: 0..9 = 0\n{mistake}\nprint seen(n)");
        let ran = Folder::with_spec(spec).maze(&["run", "spec.maze", "--json"]);
        assert!(ran.status == 2 && ran.fields("help")[0].contains(hint), "{mistake}\n{}", ran.stderr);
    }
}
