//! Runs someone else's program so that, whatever it does, nothing of it is left behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::signals::{ExitGuard, is_interrupted};
use crate::platform::Stopwatch;

/// How much of the end of standard error is kept.
const KEPT_ERRORS: usize = 4 << 10;
const POLL: Duration = Duration::from_micros(500);
/// How long a pipe may stay open after its program has ended. Only a process that left the group can hold it.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Interrupted,
}

pub(super) struct Execution {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Runs `command`, which must not be empty, with no shell. `input` is a file so that it never has to be read.
pub(super) fn run(
    command: &[OsString],
    input: Option<File>,
    time_limit: Duration,
    most_output: usize,
) -> io::Result<Execution> {
    let mut group = ProcessGroup { leader: None, _guard: ExitGuard::new() };
    if is_interrupted() {
        return Ok(Execution { ending: Ending::Interrupted, output: Vec::new(), errors: Vec::new() });
    }
    let child = group.leader.insert(spawn(command, input)?);
    let started = Stopwatch::start();
    let output = PipeReader::start(child.stdout.take(), move |bytes| bytes.len() <= most_output)?;
    let errors = PipeReader::start(child.stderr.take(), |bytes| {
        bytes.drain(..bytes.len().saturating_sub(KEPT_ERRORS));
        true
    })?;
    let ending = loop {
        match child.try_wait()? {
            _ if is_interrupted() => break Ending::Interrupted,
            Some(status) => break Ending::Exited(status),
            None if output.bytes().len() > most_output => break Ending::Flooded,
            None if started.elapsed() > time_limit => break Ending::TimedOut,
            None => thread::sleep(POLL),
        }
    };
    drop(group);
    let ended = Stopwatch::start();
    let output = output.finish(ended);
    let errors = errors.finish(ended);
    let flooded = output.len() > most_output && ending != Ending::Interrupted;
    Ok(Execution { ending: if flooded { Ending::Flooded } else { ending }, output, errors })
}

fn spawn(command: &[OsString], input: Option<File>) -> io::Result<Child> {
    let mut program = Command::new(&command[0]);
    program
        .args(&command[1..])
        .stdin(input.map_or_else(Stdio::null, Stdio::from))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut program, 0);
    // Were Ctrl-C to reach the program, its end might be taken for a crash.
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut program, CREATE_NEW_PROCESS_GROUP);
    }
    program.spawn()
}

/// A program and all that it has started, killed when this is dropped.
struct ProcessGroup {
    leader: Option<Child>,
    _guard: ExitGuard,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // These fail only if there is nothing left to kill.
        if let Some(leader) = &mut self.leader {
            kill_descendants(leader);
            let _ = leader.kill();
            let _ = leader.wait();
        }
    }
}

#[cfg(unix)]
fn kill_descendants(leader: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};

    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
}

/// Windows finds them through their parent, so only while that runs.
#[cfg(not(unix))]
fn kill_descendants(leader: &mut Child) {
    if matches!(leader.try_wait(), Ok(None)) {
        let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.id().to_string()]).output();
    }
}

/// A thread that empties a pipe, so that the program never blocks on it.
struct PipeReader {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl PipeReader {
    /// `keep` is shown the bytes after each read, and says whether to read on.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        keep: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = bytes.clone();
        let read = move || {
            let mut buffer = [0; 1 << 14];
            loop {
                let length = match pipe.read(&mut buffer) {
                    Ok(length @ 1..) => length,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    _ => break,
                };
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend_from_slice(&buffer[..length]);
                if !keep(&mut bytes) {
                    break;
                }
            }
        };
        Ok(Self { bytes, reader: thread::Builder::new().spawn(read)? })
    }

    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(self, program_ended: Stopwatch) -> Vec<u8> {
        while !self.reader.is_finished() && program_ended.elapsed() < GRACE {
            thread::sleep(POLL / 5);
        }
        std::mem::take(&mut self.bytes())
    }
}
