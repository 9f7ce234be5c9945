use std::fs;

use crate::common::{Folder, Ran, project};

const UNTIDY: &str = "let  a=1\nprint a+1 // 둘\n";
const TIDY: &str = "let a = 1\nprint a + 1 // 둘\n";

fn ran(status: i32, stdout: &str) -> Ran {
    Ran { status, stdout: stdout.to_owned(), stderr: String::new() }
}

fn text_of(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    for text in [before, after] {
        assert_eq!(Folder::new().maze_reading(&["fmt", "-"], text), ran(0, after));
    }
}

#[test]
fn the_specs_that_ship_are_formatted() {
    for path in ["examples", "std", "tests/suite/fixtures/every_construct.maze"] {
        assert_eq!(Folder::new().maze(&["fmt", "--check", project(path).to_str().unwrap()]), ran(0, ""));
    }
}

#[test]
fn spaces_go_around_operators_but_not_ranges() {
    becomes("let a=[ 1 .. 2 ,- 3,f (x) [0] . row ]", "let a = [1..2, -3, f(x)[0].row]\n");
    becomes("print(1)- - 2,{ },x  not\n  in{1}", "print (1) - -2, {}, x not in {1}\n");
    becomes("var x :set\tof 1..2=any  of y", "var x: set of 1..2 = any of y\n");
    becomes("input{board of  int count 1 (2)}", "input { board of int count 1 (2) }\n");
    becomes("input{board // any size\n}", "input {\n    board // any size\n}\n");
    becomes("input{s:text   // any word\nboard  }", "input {\n    s: text // any word\n    board\n}\n");
}

#[test]
fn a_block_is_on_one_line_or_opened_up() {
    becomes("move m{}", "move m { }\n");
    becomes("move m{a=1\nb=2}", "move m {\n    a = 1\n    b = 2\n}\n");
    becomes("if a {\nprint 1\n}\nelse\n{print 2}", "if a {\n    print 1\n} else { print 2 }\n");
    becomes("if a { print 1 }\n  else { print 2 }", "if a { print 1 }\nelse { print 2 }\n");
    becomes("if a {\n} // no\nelse { }", "if a {\n} // no\nelse { }\n");
}

#[test]
fn maps_tuples_and_patterns_are_spaced_as_lists_are() {
    becomes("let(a,( b,_ ))=( { : },{1 :-2,3:{4:5}} )", "let (a, (b, _)) = ({:}, {1: -2, 3: {4: 5}})\n");
    becomes("print{k:v[ 1 .. 2 ]*2 for(k,v)in m}", "print {k: v[1..2] * 2 for (k, v) in m}\n");
    becomes("move m( (a,b)in xs){}", "move m((a, b) in xs) { }\n");
    becomes("let m = {\n1:\n2,\n3: 4\n}", "let m = {\n    1:\n        2,\n    3: 4\n}\n");
    becomes("var v:list  0 .. 2  of list(n)of set of xs=[]", "var v: list 0..2 of list (n) of set of xs = []\n");
    becomes("board=[a]pad 0\nstart{}\ndraw{}\nopponent(a)", "board = [a] pad 0\nstart { }\ndraw { }\nopponent (a)\n");
}

#[test]
fn a_block_that_is_an_argument_lines_up_with_its_line() {
    becomes("print f(from:{a=1;b=2;},to:c), f(from:{})", "print f(from: { a = 1; b = 2 }, to: c), f(from: { })\n");
    becomes("print [f(from: {a = 1\nb = 2})]", "print [f(from: {\n    a = 1\n    b = 2\n})]\n");
    becomes("print f(\nfrom: {\na = 1\n},\nto: b\n)", "print f(\n    from: {\n        a = 1\n    },\n    to: b\n)\n");
    becomes(
        "if f(from: {\nif a {\nb()\n}\n}) { print }",
        "if f(from: {\n    if a {\n        b()\n    }\n}) { print }\n",
    );
}

#[test]
fn return_is_spaced_unless_it_is_a_name() {
    becomes("fn f(){return(1,2)}\nfn g(){return[-1]}", "fn f() { return (1, 2) }\nfn g() { return [-1] }\n");
    becomes("fn f(){return [0]=1;return-1}", "fn f() { return[0] = 1; return -1 }\n");
    becomes("move m{return (me);return=1;return()}", "move m { return(me); return = 1; return() }\n");
}

#[test]
fn lines_that_continue_are_indented() {
    becomes("let a = 1 +\n2\notherwise 3", "let a = 1 +\n    2\n    otherwise 3\n");
    becomes("let a = f(1 +\n2,\n3)", "let a = f(1 +\n    2,\n    3)\n");
    becomes("let a = [\n1 +\n2, [\n3]\n  ]", "let a = [\n    1 +\n        2, [\n            3]\n]\n");
    becomes("move m {\nrequire a\nelse\"no\"\n}", "move m {\n    require a\n        else \"no\"\n}\n");
    becomes("if a and\nb {\nprint 1\n}", "if a and\n    b {\n    print 1\n}\n");
}

#[test]
fn blank_lines_and_semicolons_that_do_nothing_go() {
    becomes("\n\n;wrap;;wrap;\n\n\n;\nafter {;\n\na=1; // x\n\n}\n\n", "wrap; wrap\n\nafter {\n    a = 1 // x\n}\n");
    becomes("wrap\n; // x\nwrap", "wrap\n// x\nwrap\n");
    becomes(" \n\t\n", "");
}

#[test]
fn comments_stay_where_they_are() {
    becomes("  //only", "//only\n");
    becomes("wrap//a  \n   // b\n\n\n// c", "wrap //a\n// b\n\n// c\n");
    becomes("let a = [ // x\n// y\n1\n// z\n]", "let a = [ // x\n    // y\n    1\n    // z\n]\n");
    becomes("let a = 1 // x\nlet bcd = 2 // y", "let a = 1 // x\nlet bcd = 2 // y\n");
    becomes("let a = 1  // x\nlet 한글 = 2 // y", "let a = 1    // x\nlet 한글 = 2 // y\n");
}

#[test]
fn a_board_moves_as_a_whole() {
    becomes("board \"\"\"\n #  \n\n  \n\t// }\n\"\"\"", "board \"\"\"\n     #  \n\n      \n    \t// }\n    \"\"\"\n");
    becomes("board \"\"\"\n\t\t#\n\t\n\t\t\"\"\"pad\".\"", "board \"\"\"\n    #\n\n    \"\"\" pad \".\"\n");
    becomes("let a =\n\"\"\"\nx\n\"\"\"", "let a =\n    \"\"\"\n    x\n    \"\"\"\n");
}

#[test]
fn the_deepest_spec_that_parses_can_be_formatted() {
    let nested = format!("print {}1{}\n", "(".repeat(250), ")".repeat(250));
    becomes(&nested.replace('(', "( "), &nested);
}

#[test]
fn folders_are_searched_and_only_changes_are_listed() {
    let folder = Folder::new().with("a.maze", TIDY).with("deep/b.maze", UNTIDY).with("notes.txt", UNTIDY);
    assert_eq!(folder.maze(&["fmt", "."]), ran(0, "formatted ./deep/b.maze\n"));
    assert_eq!([text_of(&folder, "deep/b.maze"), text_of(&folder, "notes.txt")], [TIDY, UNTIDY]);
    assert_eq!(fs::read_dir(folder.path("deep")).unwrap().count(), 1);
    assert_eq!(folder.maze(&["fmt", "."]), ran(0, ""));
}

#[test]
fn check_changes_nothing() {
    let spec = format!("wrap\n{UNTIDY}");
    let folder = Folder::with_spec(&spec);
    assert_eq!(folder.maze(&["fmt", "--check", "spec.maze"]), ran(1, "spec.maze:2: not formatted\n"));
    let json = "{\"file\":\"spec.maze\",\"line\":2,\"written\":false}\n";
    assert_eq!(folder.maze(&["fmt", "--check", "--json", "spec.maze"]), ran(1, json));
    assert_eq!(text_of(&folder, "spec.maze"), spec);
    assert_eq!(folder.maze_reading(&["fmt", "--check", "-"], UNTIDY), ran(1, "standard input:1: not formatted\n"));
    assert_eq!(folder.maze_reading(&["fmt", "--check", "-"], TIDY), ran(0, ""));
}

#[test]
fn a_spec_that_does_not_parse_is_untouched_and_stops_no_other() {
    let broken: [&[u8]; 4] = [b"let  a = (1\n", b"print  1<2<3", b"board  \"\"\"\n#\n  \"\"\"", b"print  \"\xB0\xA1\""];
    for bytes in broken {
        let folder = Folder::new().with("a.maze", bytes).with("b.maze", UNTIDY).with("c.maze", bytes);
        let ran = folder.maze(&["fmt", "--json", "a.maze", "b.maze", "c.maze"]);
        let files = ran.stderr.lines().map(|line| line.parse::<serde_json::Value>().unwrap()["file"].clone());
        assert_eq!((ran.status, files.collect::<Vec<_>>()), (2, vec!["a.maze".into(), "c.maze".into()]));
        assert_eq!((fs::read(folder.path("a.maze")).unwrap(), text_of(&folder, "b.maze")), (bytes.into(), TIDY.into()));
        let piped = folder.maze_reading(&["fmt", "-"], bytes);
        assert_eq!((piped.status, piped.stdout.as_str()), (2, ""));
    }
}

#[test]
fn wrong_paths_are_errors() {
    let folder = Folder::with_spec(UNTIDY).with("empty/notes.txt", "");
    let wrong: [(&[&str], &str); 3] = [
        (&["fmt", "spec.maze", "gone.maze"], "cannot read `gone.maze`"),
        (&["fmt", "empty"], "there is no .maze file"),
        (&["fmt", "spec.maze", "-"], "`-` cannot be given together"),
    ];
    for (arguments, message) in wrong {
        let ran = folder.maze(arguments);
        assert!(ran.status == 2 && ran.stderr.contains(message), "{ran:?}");
    }
    assert_eq!(text_of(&folder, "spec.maze"), UNTIDY);
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for (mark, line_end) in [("", "\r\n"), ("\u{feff}", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let saved = |text: &str| encode(&format!("{mark}{}", text.replace('\n', line_end)));
            let folder = Folder::with_spec(saved(UNTIDY));
            assert_eq!(folder.maze(&["fmt", "spec.maze"]), ran(0, "formatted spec.maze\n"));
            assert_eq!(fs::read(folder.path("spec.maze")).unwrap(), saved(TIDY));
            assert_eq!(folder.maze(&["fmt", "--check", "spec.maze"]), ran(0, ""));
        }
    }
    becomes("wrap\r\nwrap\nwrap", "wrap\r\nwrap\r\nwrap\r\n");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("real/spec.maze", UNTIDY).with("locked.maze", UNTIDY);
    symlink("real/spec.maze", folder.path("link.maze")).unwrap();
    fs::set_permissions(folder.path("link.maze"), fs::Permissions::from_mode(0o751)).unwrap();
    assert_eq!(folder.maze(&["fmt", "link.maze"]), ran(0, "formatted link.maze\n"));
    assert!(folder.path("link.maze").is_symlink());
    assert_eq!(text_of(&folder, "real/spec.maze"), TIDY);
    assert_eq!(fs::metadata(folder.path("link.maze")).unwrap().permissions().mode() & 0o777, 0o751);

    fs::set_permissions(folder.path("locked.maze"), fs::Permissions::from_mode(0o444)).unwrap();
    let ran = folder.maze(&["fmt", "locked.maze"]);
    assert!(ran.status == 2 && ran.stderr.contains("it is read-only"), "{ran:?}");
    assert_eq!(text_of(&folder, "locked.maze"), UNTIDY);
}
