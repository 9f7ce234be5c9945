//! Says why a solution or a checker could not be started.

use std::ffi::OsStr;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use crate::diagnostic::{Code, Problem};

pub(super) fn no_scratch_file(error: io::Error) -> Problem {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Problem::new(Code::File, format!("cannot write a temporary file: {error}"))
        .help(format!("check `{variable}`, and that the disk has room"))
}

pub(super) fn cannot_start(what: &str, program: &OsStr, error: &io::Error) -> Problem {
    let path = Path::new(program);
    let name = program.to_string_lossy();
    let help = match error.kind() {
        io::ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
            format!("write `.{MAIN_SEPARATOR}{name}` for the file in this folder")
        }
        io::ErrorKind::NotFound if !path.exists() && name.contains(' ') => {
            "no shell is involved: give the program and each argument as words of their own".to_owned()
        }
        io::ErrorKind::NotFound if !cfg!(windows) && name.contains('\\') => {
            "on this system a path has `/` between its parts".to_owned()
        }
        _ if path.is_file() && cfg!(windows) => format!("compile it, or name its interpreter first, as in `py {name}`"),
        _ if path.is_file() => {
            format!("compile it, make it executable, or name its interpreter first, as in `python3 {name}`")
        }
        _ => Code::Command.hint().to_owned(),
    };
    Problem::new(Code::Command, format!("cannot start {what} `{name}`: {error}")).help(help)
}
