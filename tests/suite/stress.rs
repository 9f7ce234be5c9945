//! `maze stress`. The solutions are shell commands, and specs with a mistake in them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Folder, MAZE, Ran, project};

const ECHO: &str = "input { n: 0..1000 }\nprint n";
const SHRINKING: &str = "Found a failure; shrinking it. Ctrl-C shows the smallest input so far.\n";

fn example(name: &str) -> String {
    fs::read_to_string(project(&format!("examples/{name}.maze"))).unwrap()
}

fn arguments<'a>(options: &'a str, command: &[&'a str]) -> Vec<&'a str> {
    ["stress", "spec.maze"]
        .into_iter()
        .chain(options.split_whitespace())
        .chain(["--"])
        .chain(command.iter().copied())
        .collect()
}

fn stress_script(folder: &Folder, options: &str, script: &str) -> Ran {
    folder.maze(&arguments(options, &["sh", "-c", script]))
}

/// Stresses `spec` with `right` replaced by `wrong`.
fn stress_mistake(spec: &str, right: &str, wrong: &str, options: &str) -> Ran {
    assert!(spec.contains(right));
    let folder = Folder::with_spec(spec).with("wrong.maze", spec.replace(right, wrong));
    folder.maze(&arguments(options, &[MAZE, "run", "wrong.maze"]))
}

#[track_caller]
fn failure(ran: Ran) -> Value {
    assert_eq!(ran.status, 1, "{}{}", ran.stdout, ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

/// Waits for something that is sure to happen.
#[track_caller]
fn eventually(happened: impl Fn() -> bool) {
    for _ in 0..3000 {
        if happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("it never happened");
}

#[track_caller]
fn expect_all_dead(folder: &Folder) {
    for process in read(folder, "started").lines() {
        eventually(|| is_dead(process));
    }
}

/// A process that has been killed may linger as a zombie.
fn is_dead(process: &str) -> bool {
    let exists =
        Command::new("sh").args(["-c", "kill -0 $0", process]).stderr(Stdio::null()).status().unwrap().success();
    !exists || fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}

#[test]
fn a_right_solution_passes_and_nothing_is_saved() {
    let folder = Folder::with_spec(example("ricochet"));
    let ran =
        folder.maze(&arguments("--runs 12 --size small --time-limit 60 --format json", &[MAZE, "run", "spec.maze"]));
    assert_eq!(ran, Ran { status: 0, stdout: "12 passed, 0 failed\n".into(), stderr: String::new() });
    assert!(!folder.path("fail.in").exists());
    let untidy = "read n; printf '%s \\r\\n\\n' $n; echo noise >&2";
    assert_eq!(
        stress_script(&Folder::with_spec(ECHO), "--json", untidy).answer(),
        "{\"passed\":1000,\"failure\":null}\n"
    );
}

#[test]
fn a_wrong_answer_is_shrunk_shown_and_saved() {
    let folder = Folder::with_spec(ECHO);
    let ran = stress_script(&folder, "--size max --out saved", "read n; echo $((n < 137 ? n : 0)); echo debug >&2");
    let report = "Wrong answer on run 1 of 1000, with seed 1.

Smallest input found:
137

Expected:
137

Got:
0

Its standard error:
debug

Saved as fail.in, fail.out and fail.got in saved.
";
    assert_eq!(ran, Ran { status: 1, stdout: report.into(), stderr: SHRINKING.into() });
    assert_eq!(
        ["in", "out", "got"].map(|kind| read(&folder, &format!("saved/fail.{kind}"))),
        ["137\n", "137\n", "0\n"]
    );
}

#[test]
fn the_route_that_is_drawn_is_the_one_that_the_spec_asks_for() {
    let options = "--fix n=2 --fix m=2 --fix x=1 --fix y=1 --fix r=1 --fix c=2 --fix k=3";
    let report = stress_script(&Folder::with_spec(example("escape")), options, "echo r").stdout;
    assert!(report.contains("Expected:\ndru\n") && report.contains("The right route:\nSolved in 3 moves"), "{report}");
    assert!(report.contains("d r u"), "{report}");
}

#[test]
fn usual_mistakes_are_caught_on_tiny_boards() {
    let mistakes = [
        ("ricochet", "slide(robot, d)", "slide_until(robot, d, cells(\"G\"))", 9),
        ("arrow", "in -3..3", "in -2..2", 12),
        ("arrow", "right_scrolls = k", "right_scrolls = k + 1", 2),
    ];
    for (name, right, wrong, most_cells) in mistakes {
        let found = failure(stress_mistake(&example(name), right, wrong, "--json --time-limit 60"));
        let cells =
            found["input"].as_str().unwrap().chars().filter(|tile| !tile.is_whitespace() && !tile.is_ascii_digit());
        assert!(cells.count() <= most_cells && found["expected"] != found["got"], "{found}");
    }
}

#[test]
fn cases_rounds_tiles_and_cells_all_shrink() {
    let shrunk = |block: &str, fails: &str| {
        let spec = format!("input {{\n{block}\n}}\nprint false");
        let found = failure(stress_mistake(
            &spec,
            "print false",
            &format!("print {fails}"),
            "--json --size max --time-limit 60",
        ));
        found["input"].as_str().unwrap().to_owned()
    };
    assert_eq!(shrunk("cases counted 1..6\nn: 1..99", "case == 2 and n > 4"), "2\n1\n5\n");
    assert_eq!(
        shrunk("n: 1..9\nrepeat n { k: 0..3\nrepeat k { x: 0..99 } }", "any(x > 9 for xs in x for x in xs)"),
        "1\n1\n10\n"
    );
    assert_eq!(shrunk("n: 1..40\nboard n by n of 0..50\nat: cell", "n > 1"), "2\n0 0\n0 0\n1 1\n");
    assert_eq!(shrunk("board 3..9 by 3..9 of \".#\" once \"S\" border \"#\"", "true"), "###\n#S#\n###\n");
    assert_eq!(shrunk("word: text 1..30 of \"ab\", side: [\"N\", \"S\"]", "len(word) > 2"), "aaa N\n");
    assert_eq!(shrunk("board fenced", "rows > 1"), "+---+\n|   |\n+   +\n|   |\n+---+\n");
}

#[test]
fn the_outcome_does_not_depend_on_the_threads() {
    let with = |threads: &str| {
        let script = "read a b; echo $((a * b % 7 == 3 && a > b ? -1 : 0))";
        stress_script(&Folder::with_spec("input { a: 0..99, b: 0..99 }\nprint 0"), threads, script)
    };
    assert_eq!((with("--threads 1").status, with("--threads 1")), (1, with("--threads 5")));
}

#[test]
fn a_failure_shrinks_only_into_one_of_its_kind() {
    let script = "read n; if [ $n -ge 50 ]; then echo $n; echo oops >&2; exit 7; else echo wrong; fi";
    let found = failure(stress_script(&Folder::with_spec(ECHO), "--size max --json", script));
    let crash = json!({"passed": 0, "failure": "crash", "input": "50\n", "expected": "50\n", "got": "50\n", "stderr": "oops\n", "checker": null});
    assert_eq!(found, crash);
    let killed = stress_script(&Folder::with_spec(ECHO), "", "kill -KILL $$");
    assert!(killed.status == 1 && killed.stdout.starts_with("Crash (signal: 9"), "{}", killed.stdout);
}

#[test]
fn a_time_out_kills_the_whole_process_group() {
    let folder = Folder::with_spec(ECHO);
    let found =
        failure(stress_script(&folder, "--fix n=5 --time-limit 1 --json", "sleep 600 & echo $! >> started; wait"));
    assert_eq!(found["failure"], "time_out");
    expect_all_dead(&folder);
}

#[test]
fn what_a_solution_leaves_running_is_killed() {
    let folder = Folder::with_spec(ECHO);
    assert_eq!(
        stress_script(&folder, "--runs 3", "sleep 600 & echo $! >> started; cat").answer(),
        "3 passed, 0 failed\n"
    );
    expect_all_dead(&folder);
}

/// Starts `stress` through `launcher`, and waits until `script` has written a line to `started`.
fn start(folder: &Folder, launcher: &str, options: &str, script: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -c 0; exec {launcher} \"$@\""), "sh", MAZE]);
    command.args(arguments(&format!("--time-limit 600 {options}"), &["sh", "-c", script]));
    let maze = command.current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| fs::read_to_string(folder.path("started")).is_ok_and(|started| started.ends_with('\n')));
    maze
}

fn signal(maze: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", "kill -$0 $1", name, &maze.id().to_string()]).status().unwrap().success());
}

const HANG: &str = "sleep 600 & echo $! >> started; wait";

#[test]
fn a_fatal_signal_kills_the_whole_process_group() {
    for (name, status) in [("INT", Some(130)), ("TERM", Some(130)), ("HUP", Some(130)), ("QUIT", None), ("USR1", None)]
    {
        // These tests may themselves be running under `nohup`, or in the background.
        let probe = Command::new("sh").args(["-c", "ulimit -c 0; kill -$0 $$", name]).status().unwrap();
        if probe.success() && name != "INT" {
            continue;
        }
        let folder = Folder::with_spec(ECHO);
        let maze = start(&folder, "", "", HANG);
        signal(&maze, name);
        assert_eq!(maze.wait_with_output().unwrap().status.code(), status, "{name}");
        expect_all_dead(&folder);
        assert!(!folder.path("fail.in").exists());
    }
}

#[test]
fn under_nohup_it_outlasts_a_hang_up() {
    let folder = Folder::with_spec(ECHO);
    let maze = start(&folder, "nohup", "--runs 20", "echo >> started; until [ -e go ]; do sleep 0.02; done; cat");
    signal(&maze, "HUP");
    fs::write(folder.path("go"), "").unwrap();
    let output = maze.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"20 passed, 0 failed\n"[..]));
}

#[test]
fn a_failure_is_announced_and_saved_before_it_is_shrunk_and_outlasts_ctrl_c() {
    let folder = Folder::with_spec(ECHO);
    let mut maze = start(&folder, "", "--size max --threads 1", &format!("[ $(cat) = 1000 ] || {{ {HANG}; }}"));
    assert_eq!(read(&folder, "fail.in"), "1000\n");
    let mut notice = String::new();
    BufReader::new(maze.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    assert_eq!(notice, SHRINKING);
    signal(&maze, "INT");
    let output = maze.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Smallest input found:\n1000\n"));
}

#[test]
fn a_failure_outlasts_whatever_ends_its_shrinking() {
    let checker = "[ $(cat \"$1\") = 1000 ] && exit 1; exit 3";
    let folder = Folder::with_spec(ECHO).with("check.sh", checker);
    let broken_checker = ["--checker", "sh check.sh", "--", "cat"];
    let slow = ["--timeout", "3", "--time-limit", "60", "--", "sh", "-c", "[ -e ran ] || { touch ran; sleep 3; }"];
    for (options, why) in [(&broken_checker[..], "the checker ended"), (&slow, "the time limit")] {
        let ran =
            folder.maze(&[&["stress", "spec.maze", "--json", "--size", "max", "--threads", "1"], options].concat());
        let reports = ran.reports();
        assert_eq!(reports[0], json!({"shrinking": "wrong_answer", "passed": 0}));
        assert!(reports[1]["shrinking_stopped"].as_str().unwrap().starts_with(why), "{ran:?}");
        assert_eq!([failure(ran)["input"].as_str().unwrap(), &read(&folder, "fail.in")], ["1000\n"; 2]);
    }
}

#[test]
fn a_failure_is_status_1_when_nobody_reads_the_report() {
    for options in ["--fix n=5", "--fix n=5 --json"] {
        let folder = Folder::with_spec(ECHO);
        let mut maze = start(&folder, "", options, "echo >> started; until [ -e go ]; do sleep 0.02; done");
        drop((maze.stdout.take(), maze.stderr.take()));
        fs::write(folder.path("go"), "").unwrap();
        assert_eq!((maze.wait().unwrap().code(), read(&folder, "fail.in")), (Some(1), "5\n".into()));
    }
}

#[test]
fn a_time_out_counts_only_if_it_happens_again() {
    let slow_at_first = "mkdir ran 2>/dev/null && sleep 600; cat";
    let ran = stress_script(&Folder::with_spec(ECHO), "--runs 30 --threads 3 --time-limit 2", slow_at_first);
    assert_eq!(ran.answer(), "30 passed, 0 failed\n");
}

#[test]
fn control_characters_are_shown_as_symbols_and_saved_as_they_are() {
    let script = r"printf 'a\033[2J\rb\a\n'; printf '\033]0;c\a' >&2";
    let folder = Folder::with_spec(ECHO).with("check.sh", format!("{script}; exit $1"));
    for checker in ["sh check.sh 1", "sh check.sh 3"] {
        let ran = folder.maze(&["stress", "spec.maze", "--checker", checker, "--", "sh", "-c", script]);
        let shown = ran.stdout + &ran.stderr;
        assert!(shown.contains("[2J") && !shown.contains(['\x1b', '\r', '\x07']), "{shown:?}");
    }
    assert_eq!(read(&folder, "fail.got"), "a\x1b[2J\rb\x07\n");
}

#[test]
fn a_flood_of_output_is_a_failure_and_a_flood_of_errors_is_not() {
    let folder = Folder::with_spec(ECHO);
    let long = "long=$(printf %010000d 0)";
    let ran = stress_script(&folder, "--fix n=5 --time-limit 60", &format!("{long}; while :; do echo $long; done"));
    assert!(ran.status == 1 && ran.stdout.starts_with("Endless output") && ran.stdout.len() < 10_000, "{}", ran.stderr);
    assert_eq!(read(&folder, "fail.got").len(), 1 << 16);
    let noisy = format!("{long}; i=0; while [ $((i += 1)) -le 2000 ]; do echo $long >&2; done; cat");
    assert_eq!(stress_script(&folder, "--runs 1 --time-limit 60", &noisy).answer(), "1 passed, 0 failed\n");
}

#[test]
fn a_solution_need_not_read_its_input() {
    let folder = Folder::with_spec("input { board 400 by 400 of \"ab\" }\nprint 1");
    assert_eq!(stress_script(&folder, "--runs 2", "echo 1").answer(), "2 passed, 0 failed\n");
}

#[test]
fn no_shell_sees_the_command() {
    let folder = Folder::with_spec("input { n: 1..9 }\nprint \"$HOME; touch x *\"");
    assert_eq!(
        folder.maze(&arguments("--runs 2", &["echo", "$HOME;", "touch", "x", "*"])).answer(),
        "2 passed, 0 failed\n"
    );
    assert_eq!(folder.maze(&arguments("", &["echo 1; touch x"])).status, 2);
    assert!(!folder.path("x").exists());
}

#[test]
fn a_command_that_cannot_start_is_no_counter_example() {
    let folder = Folder::with_spec(ECHO).with("plain.py", "");
    for (program, help) in
        [("./missing", "name and path"), ("./plain.py", "python3 ./plain.py"), ("plain.py", "`./plain.py`")]
    {
        let ran = folder.maze(&arguments("--json", &[program]));
        let report: Value = serde_json::from_str(&ran.stderr).unwrap();
        assert_eq!((ran.status, ran.stdout.as_str(), report["code"].as_str()), (2, "", Some("maze::command")));
        assert!(report["help"].as_str().unwrap().contains(help), "{report}");
    }
    assert!(!folder.path("fail.in").exists());
}

#[test]
fn a_checker_is_given_the_input_the_output_and_the_answer() {
    // Either square root will do.
    let checker = "read n < \"$1\"; read got < \"$2\"; read square < \"$3\"
        [ $square = $((n * n)) ] || exit 3
        [ $((got * got)) = $square ] || { echo \"$got is no root\" >&2; exit 1; }";
    let folder = Folder::with_spec("input { n: 0..99 }\nprint n * n").with("my check.sh", checker);
    let with = |checker: &str, script: &str| {
        folder.maze(&["stress", "spec.maze", "--json", "--runs", "60", "--checker", checker, "--", "sh", "-c", script])
    };
    assert_eq!(with("sh 'my check.sh'", "read n; echo $((-n))").status, 0);
    let found = failure(with("sh 'my check.sh'", "read n; echo $((n % 3))"));
    assert_eq!([&found["input"], &found["checker"]], ["3\n", "0 is no root"]);
    for (broken, message) in [
        ("sh -c 'exit 3'", "the checker ended with"),
        ("./none", "cannot start the checker"),
        ("sh 'a", "never closed"),
    ] {
        let ran = with(broken, "cat");
        assert!(ran.status == 2 && ran.stderr.contains(message), "{}", ran.stderr);
    }
}

#[test]
fn a_checker_that_cannot_start_or_crashes_is_never_a_wrong_answer() {
    let folder = Folder::with_spec(ECHO)
        .with(r".\same.sh", "cmp -s \"$2\" \"$3\" || { echo \"$0: they differ\" >&2; exit 1; }")
        .with("syntax.sh", "if then")
        .with("trace.sh", "echo 'Traceback (most recent call last):' >&2; exit 1")
        .with("wrapper.sh", "sh -c 'kill -KILL $$'; exit $?")
        .with("strict.sh", "echo 'not a route' >&2; exit 1");
    let status = |checker: &str, solution: &str| {
        folder.maze(&["stress", "spec.maze", "--runs", "3", "--checker", checker, "--", solution]).status
    };
    for broken in ["sh missing.sh", "sh syntax.sh", "sh trace.sh", "sh wrapper.sh", "sh -c no-such-program"] {
        assert_eq!([status(broken, "cat"), status(broken, "true")], [2, 2], "{broken}");
    }
    assert!(!folder.path("fail.in").exists());
    assert_eq!([status(r"sh .\same.sh", "cat"), status(r"sh .\same.sh", "true")], [0, 1]);
    assert_eq!(status("sh strict.sh", "cat"), 1, "the spec's answer need not be a valid output");
}

/// Saves the manual's spec and `glue`, and stresses `solution` with its `ALLOWED` as `k` and then as one too few.
/// `commands` are the manual's. Nothing is done on a machine without the first.
fn stress_function(glue: &str, (file, solution): (&str, &str), commands: &[&str]) {
    let tool = commands[0].split(' ').next().unwrap();
    if !Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success()) {
        return eprintln!("skipped: there is no {tool}");
    }
    let page = fs::read_to_string(project("docs/judging.md")).unwrap();
    assert!(commands.iter().all(|command| page.contains(&format!("{command}\n"))));
    let block = |name: &str| {
        let mut blocks = page.split("```").filter_map(|block| Some(block.split_once('\n')?.1));
        blocks.find(|text| text.lines().next().is_some_and(|first| first.ends_with(&format!(" {name}")))).unwrap()
    };
    for (allowed, status) in [("k", 0), ("k - 1", 1)] {
        let folder = Folder::with_spec(block("obstacles.maze"))
            .with(glue, block(glue))
            .with(file, solution.replace("ALLOWED", allowed));
        let (program, builds) = commands.split_last().unwrap();
        for build in builds {
            folder.run("sh".as_ref(), &["-c", build], "").answer();
        }
        let options = "--format json --runs 12 --time-limit 60 --fix rows=1..2 --fix cols=3 --fix k=0..1 --json";
        let ran = folder.maze(&arguments(options, &program.split(' ').collect::<Vec<_>>()));
        assert!(ran.status == status && !ran.stdout.contains("crash"), "{ran:?}");
    }
}

// On two rows no route need turn back, so these solutions count the fewest obstacles on a route right and down.

#[test]
fn the_manuals_glue_works_in_python() {
    let solution = "
class Solution:
    def shortestPath(self, grid: List[List[int]], k: int) -> int:
        n, m = len(grid), len(grid[0])
        least = min(sum(grid[0][:c + 1]) + sum(grid[-1][c + 2 - n:]) for c in range(m))
        return n + m - 2 if least <= ALLOWED else -1";
    stress_function("glue.py", ("solution.py", solution), &["python3 glue.py"]);
}

const FEWEST_OBSTACLES: &str = "
    int least = 99;
    for (int turn = 0; turn < m; turn++) {
        int sum = 0;
        for (int c = 0; c < m; c++) sum += (c <= turn ? grid[0][c] : 0) + (c >= turn + 2 - n ? grid[n - 1][c] : 0);
        if (sum < least) least = sum;
    }
    return least <= ALLOWED ? n + m - 2 : -1;";

#[test]
fn the_manuals_glue_works_in_java() {
    let head =
        "class Solution { public int shortestPath(int[][] grid, int k) { int n = grid.length, m = grid[0].length;";
    let strings = r#"if (!String.join("|", Glue.strings("[\"a b\", \"],\"]")).equals("a b|],")) System.exit(9);"#;
    let solution = format!("{head}{strings}{FEWEST_OBSTACLES} }} }}");
    stress_function("Glue.java", ("Solution.java", &solution), &["javac Glue.java Solution.java", "java Glue"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "g++ may be another compiler under that name")]
fn the_manuals_glue_works_in_cpp() {
    let head = "struct Solution { int shortestPath(vector<vector<int>>& grid, int k) { int n = grid.size(), m = grid[0].size();";
    let declaration = "namespace glue { vector<string> strings(string); }";
    let strings = r#"if (glue::strings("[\"a b\", \"],\"]") != vector<string>{"a b", "],"}) exit(9);"#;
    let solution = format!("{declaration}{head}{strings}{FEWEST_OBSTACLES} }} }};");
    stress_function("glue.cpp", ("solution.cpp", &solution), &["g++ -O2 -o glue glue.cpp", "./glue"]);
}

#[test]
fn a_spec_that_yields_no_input_is_status_2() {
    let ran = stress_script(&Folder::with_spec("input {\nn: 1..3\nrequire n > 3\n}\nprint n"), "", "cat");
    assert!(ran.status == 2 && ran.stderr.contains("this `require` keeps failing"), "{}", ran.stderr);
}

#[test]
fn the_help_of_both_commands_shows_an_example() {
    for command in ["gen", "stress"] {
        assert!(Folder::new().maze(&[command, "--help"]).answer().contains(&format!("Examples:\n  maze {command} ")));
    }
}

#[test]
fn a_permutation_shrinks_to_the_pattern_that_fails() {
    let spec = "
input { n: 1..20, repeat n { p: 1..n }, require len(set(p)) == n }
print any(p[i] > p[j] and p[j] > p[k] for i in 0..n - 1 for j in i..n - 1 for k in j..n - 1) and true";
    let found = failure(stress_mistake(spec, "and true", "and false", "--size max --json"));
    assert_eq!(found["input"], "3\n3\n2\n1\n");
}

#[test]
fn lines_shrink_to_what_fails() {
    let spec = "input { repeat line { x: 0..9 }\ns: line }\nprint len(x) > 1 and len(split(s)) > 1";
    let found = failure(stress_mistake(spec, "len(x) > 1", "false", "--json"));
    assert_eq!(found["input"], "0 0\na a\n");
}
