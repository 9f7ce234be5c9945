//! Takes over the terminal and its mouse, and gives them back on a return, an error, a panic, a signal or an exit.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::terminal::{EnterAlternateScreen, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame, Terminal};

use crate::diagnostic::{Code, Problem, Result};
use crate::platform::at_exit;
use crate::rule::panics;

static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

pub(super) struct Screen(DefaultTerminal);

impl Screen {
    pub fn open() -> Result<Self> {
        #[cfg(unix)]
        restore_on_signals().map_err(trouble)?;
        restore_on_panic();
        at_exit(restore);
        match take_over() {
            Ok(terminal) => Ok(Self(terminal)),
            Err(error) => {
                restore();
                Err(trouble(error))
            }
        }
    }

    pub fn show(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> Result<()> {
        self.0.draw(draw).map(drop).map_err(trouble)
    }

    pub fn event(&mut self, patience: Duration) -> Result<Option<Event>> {
        event::poll(patience).and_then(|ready| ready.then(event::read).transpose()).map_err(trouble)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn take_over() -> io::Result<DefaultTerminal> {
    IS_TAKEN_OVER.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    Terminal::new(CrosstermBackend::new(io::stdout()))
}

/// Before the message is printed, where it can be read. The game goes on past a panic in a rule.
fn restore_on_panic() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panics::will_be_caught() {
            restore();
        }
        usual(panic);
    }));
}

/// Only the first call does anything. If that fails, the terminal is gone.
extern "C" fn restore() {
    if !IS_TAKEN_OVER.swap(false, Ordering::SeqCst) {
        return;
    }
    let _ = execute!(io::stdout(), DisableMouseCapture);
    let _ = ratatui::try_restore();
    let _ = execute!(io::stdout(), cursor::Show);
}

/// A thread of its own does this, so that it works even while the game is busy with a long move.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _nothing_more_is_drawn = io::stdout().lock();
            restore();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

fn trouble(error: io::Error) -> Problem {
    Problem::new(Code::File, format!("cannot use the terminal: {error}"))
        .help("`maze play` reads its keys from a terminal")
}
