//! Each program has a process group of its own, which no signal from the terminal reaches. So a signal that would end
//! this process is held up until those programs are killed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

/// The status of a command that was ended by Ctrl-C.
const INTERRUPTED_STATUS: i32 = 130;
/// How long the main thread has to report what it has found.
const TIME_TO_REPORT: Duration = Duration::from_secs(2);

static INTERRUPTION: OnceLock<Interruption> = OnceLock::new();
static RUNNING: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
enum Interruption {
    /// Ctrl-C, a hang-up or a plain `kill`.
    Requested,
    /// Any other signal, by which this process then ends.
    #[cfg(unix)]
    Fatal(i32),
}

/// While there is one, an interruption does not end this process.
pub(super) struct ExitGuard(());

impl ExitGuard {
    pub fn new() -> Self {
        RUNNING.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTION.get().is_some()
}

pub(crate) fn exit_as_interrupted() -> ! {
    #[cfg(unix)]
    if let Some(Interruption::Fatal(signal)) = INTERRUPTION.get() {
        let _ = signal_hook::low_level::emulate_default_handler(*signal);
    }
    std::process::exit(INTERRUPTED_STATUS)
}

/// The main thread reports what it has and exits. This ends the process if it does not.
fn interrupt(interruption: Interruption) {
    INTERRUPTION.get_or_init(|| interruption);
    thread::sleep(TIME_TO_REPORT);
    while RUNNING.load(SeqCst) > 0 {
        thread::sleep(Duration::from_millis(1));
    }
    exit_as_interrupted()
}

/// If this fails, a signal still ends this process, as it would any other.
#[cfg(unix)]
pub(crate) fn watch_for_interrupts() {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU};

    let others = [SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU];
    // A script's background job starts with SIGINT ignored, and can still be stopped with it.
    let watched = others.into_iter().filter(|signal| !is_ignored(*signal)).chain([SIGINT, SIGTERM]);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return };
    thread::spawn(move || match signals.forever().next() {
        Some(SIGINT | SIGTERM | SIGHUP) => interrupt(Interruption::Requested),
        Some(signal) => interrupt(Interruption::Fatal(signal)),
        None => {}
    });
}

#[cfg(not(unix))]
pub(crate) fn watch_for_interrupts() {
    let _ = ctrlc::set_handler(|| interrupt(Interruption::Requested));
}

/// As `nohup` leaves a hang-up.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
