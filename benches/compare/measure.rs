//! The time and peak memory of whole processes.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use super::Result;

pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    /// The output's hash, or `None` if the process gave up. A child's peak memory starts from its parent's, so no output is kept.
    pub answer: Option<u64>,
}

/// The exit status of a process that has run out of patience.
pub const GAVE_UP: i32 = 75;

/// The median run of each command. They take turns, so that a busy spell slows all of them alike.
pub fn measure(commands: &[&[&str]], input: &Path, runs: usize) -> Result<Vec<Measured>> {
    let mut all: Vec<Vec<Measured>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..runs {
        for (command, own) in commands.iter().zip(&mut all) {
            own.push(run(command, input)?);
        }
    }
    for own in &mut all {
        own.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    }
    Ok(all.into_iter().map(|mut own| own.swap_remove(runs / 2)).collect())
}

#[allow(unsafe_code, clippy::zombie_processes)]
fn run(command: &[&str], input: &Path) -> Result<Measured> {
    let started = Instant::now();
    let mut child =
        Command::new(command[0]).args(&command[1..]).stdin(File::open(input)?).stdout(Stdio::piped()).spawn()?;
    let answer = hash(child.stdout.take().ok_or("no output")?)?;
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and both pointers are to locals. The standard library does not report a child's memory.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let unit = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };
    let (seconds, megabytes) = (started.elapsed().as_secs_f64(), usage.ru_maxrss as f64 / unit);
    match ExitStatus::from_raw(status).code() {
        Some(0) => Ok(Measured { seconds, megabytes, answer: Some(answer) }),
        Some(GAVE_UP) => Ok(Measured { seconds, megabytes, answer: None }),
        _ => Err(format!("{} failed", command.join(" ")).into()),
    }
}

fn hash(output: impl Read) -> Result<u64> {
    let (mut output, mut hasher) = (BufReader::with_capacity(1 << 16, output), DefaultHasher::new());
    while let chunk @ [_, ..] = output.fill_buf()? {
        let length = chunk.len();
        hasher.write(chunk);
        output.consume(length);
    }
    Ok(hasher.finish())
}
