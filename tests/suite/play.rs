//! The real binary on a pseudo-terminal. What the keys do is tested in src/cli/play.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::common::{Folder, MAZE, example_program};
use crate::walks::walk_on;

const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";
const RELEASE_MOUSE: &str = "\x1b[?1000l";
const SHOW_CURSOR: &str = "\x1b[?25h";

struct Sitting {
    child: Child,
    keyboard: File,
    terminal: File,
    output: Receiver<Vec<u8>>,
    seen: Vec<u8>,
    _folder: Folder,
}

impl Sitting {
    fn start(spec: &str, command: &str, no_color: &str) -> Self {
        let mut maze = Command::new(MAZE);
        maze.args([command, "spec.maze"]);
        Self::of(maze, spec, no_color)
    }

    fn of(mut maze: Command, spec: &str, no_color: &str) -> Self {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).and(grantpt(&keyboard)).and(unlockpt(&keyboard)).unwrap();
        let name = ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
        let terminal = File::options().read(true).write(true).open(name).unwrap();
        tcsetwinsize(&terminal, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let (folder, end) = (Folder::with_spec(spec), || terminal.try_clone().unwrap());
        maze.current_dir(folder.path("")).env("TERM", "xterm").env("NO_COLOR", no_color);
        let child = maze.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let ((sender, output), mut screen, mut buffer) = (channel(), keyboard.try_clone().unwrap(), [0; 4096]);
        std::thread::spawn(move || {
            while screen.read(&mut buffer).is_ok_and(|read| read > 0 && sender.send(buffer[..read].to_vec()).is_ok()) {}
        });
        Self { child, keyboard, terminal, output, seen: Vec::new(), _folder: folder }
    }

    /// Gives all that was written since the last wait, up to `text`.
    fn wait_for(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self.seen.windows(text.len()).position(|window| window == text.as_bytes()) {
                return String::from_utf8(self.seen.drain(..at + text.len()).collect()).unwrap();
            }
            let more = self.output.recv_timeout(Duration::from_secs(120));
            self.seen
                .extend(more.unwrap_or_else(|_| panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.seen))));
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn is_cooked(&self) -> bool {
        tcgetattr(&self.terminal).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    fn playing(spec: &str) -> Self {
        let mut sitting = Self::start(spec, "play", "");
        sitting.wait_for("quit");
        assert!(!sitting.is_cooked());
        sitting
    }

    fn ends_restored(&mut self) -> ExitStatus {
        self.wait_for(RELEASE_MOUSE);
        self.wait_for(LEAVE_ALTERNATE_SCREEN);
        self.wait_for(SHOW_CURSOR);
        let status = self.child.wait().unwrap();
        assert!(self.is_cooked());
        status
    }
}

impl Drop for Sitting {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

#[test]
fn arrow_keys_win_a_game_and_the_moves_are_written_at_the_end() {
    let mut sitting = Sitting::playing(&walk_on("S.\n#G"));
    sitting.press("h");
    sitting.wait_for("Hint:");
    sitting.press("\x1b[C\x1b[Bq");
    assert!(sitting.ends_restored().success());
    sitting.wait_for("Solved in 2 moves, at a cost of 2.\r\n\r\nMoves:\r\n  r d\r\n");
}

#[test]
fn a_click_and_the_cursor_pick_cells() {
    let spec = "board = [\"aa\", \"ba\"]\nmove flip(c in cells()) { board[c] = \"b\" }\ngoal (1, 1) on \"b\"";
    let mut sitting = Sitting::start(spec, "play", "1");
    assert!(sitting.wait_for("quit").contains("\x1b[?1000h"));
    sitting.press("\x1b[<0;4;4M\x1b[<0;4;4m\x1b[A\x1b[D ");
    sitting.wait_for("Solved");
    sitting.press("q");
    assert!(sitting.ends_restored().success());
    sitting.wait_for("flip(2 2)  flip(1 1)");
}

#[test]
fn with_no_warning_a_hint_still_comes() {
    let mut maze = Command::new(MAZE);
    maze.args(["play", "spec.maze", "--no-warning"]);
    let mut sitting = Sitting::of(maze, &walk_on("S.#G"), "1");
    assert!(!sitting.wait_for("quit").contains("hide"));
    sitting.press("h");
    sitting.wait_for("start.");
}

#[test]
fn a_level_shows_its_title_and_enter_goes_on_from_a_win() {
    let folder = Folder::with_spec("Title: Alpha\n@$.\n\nTitle: Zulu\n.$@\n");
    let mut maze = Command::new(MAZE);
    maze.args(["play", "--json", "spec.maze"]).arg(folder.path("spec.maze"));
    let mut sitting = Sitting::of(maze, include_str!("../../examples/sokoban.maze"), "1");
    sitting.wait_for("Alpha");
    sitting.press("\x1b[C\r");
    sitting.wait_for("Zulu");
    sitting.press("q");
    assert!(sitting.ends_restored().success());
    sitting.wait_for(r#"{"case":2,"title":"Zulu","solved":false"#);
}

#[test]
fn control_c_and_signals_restore_the_terminal() {
    let mut sitting = Sitting::playing(&walk_on("SG"));
    sitting.press("\x03");
    assert!(sitting.ends_restored().success());
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut sitting = Sitting::playing(&walk_on("SG"));
        kill_process(Pid::from_child(&sitting.child), signal).unwrap();
        assert_eq!(sitting.ends_restored().signal(), Some(signal.as_raw()));
    }
}

#[test]
fn an_error_in_a_move_is_shown_on_a_restored_terminal() {
    let mut sitting = Sitting::playing("var x: 0..1 = 0\nmove add { x += 1 }\ngoal x == 7");
    sitting.press("\r");
    assert_eq!(sitting.ends_restored().code(), Some(2));
    sitting.wait_for("cannot take this value");
}

#[test]
fn quitting_does_not_wait_for_a_search() {
    let endless = "var x: 0..1_000_000_000_000 = 0\nmove add { x += 1 }\ngoal x == -1";
    let mut sitting = Sitting::playing(endless);
    sitting.press("\r\rq");
    assert!(sitting.ends_restored().success());
}

#[test]
fn without_a_terminal_it_says_so() {
    let ran = Folder::with_spec(walk_on("SG")).maze(&["play", "spec.maze"]);
    assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("needs a terminal"));
}

#[test]
fn solve_uses_colour_and_the_width_of_a_terminal_unless_told_not_to() {
    let spec = walk_on(&format!("S{}G", ".".repeat(50)));
    assert!(Sitting::start(&spec, "solve", "").wait_for("Moves:").contains("\x1b[38;5;"));
    let plain = Sitting::start(&spec, "solve", "1").wait_for("Moves:");
    assert!(!plain.contains('\x1b') && plain.contains("columns 1..39 of 1 by 52"), "{plain}");
}

#[test]
fn a_rule_that_panics_in_the_search_for_a_hint_leaves_the_game_as_it_was() {
    let mut host = Command::new(example_program("panicking"));
    host.args(["play", "spec.maze"]);
    let mut sitting = Sitting::of(host, "var x: 0..9 = 0\nmove add { x += 1; panic_if(x == 5) }\ngoal x == 9", "");
    sitting.wait_for("quit");
    sitting.press("h");
    assert!(!sitting.wait_for("panicked").contains(LEAVE_ALTERNATE_SCREEN) && !sitting.is_cooked());
    sitting.press("q");
    assert!(sitting.ends_restored().success());
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_is_refused_is_reported_on_a_restored_terminal() {
    let spec = "let t = join(\"-\" for _ in 1..4000)\nvar x: 0..2 = 0\n\
                move grow { require x == 0 or len(upper(join(t for _ in 1..4000))) > 0; x = 1 }";
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -v 120000; exec '{MAZE}' play spec.maze")]);
    let mut sitting = Sitting::of(limited, spec, "");
    sitting.wait_for("quit");
    sitting.press("\r");
    assert_eq!(sitting.ends_restored().code(), Some(3));
    sitting.wait_for("memory");
}
