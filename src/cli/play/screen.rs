//! Takes over the terminal, and gives it back on a return, an error, a panic or a signal.

use std::io;
use std::time::Duration;

use ratatui::crossterm::event::{self, Event, KeyEvent, KeyEventKind};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame};

use crate::diagnostic::{Code, Problem, Result};

pub(super) struct Screen(DefaultTerminal);

impl Screen {
    pub fn open() -> Result<Self> {
        #[cfg(unix)]
        restore_on_signals().map_err(trouble)?;
        // This also has a panic restore the terminal before its message is printed.
        match ratatui::try_init() {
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

    pub fn key(&mut self, patience: Duration) -> Result<Option<KeyEvent>> {
        let event = event::poll(patience).and_then(|ready| ready.then(event::read).transpose()).map_err(trouble)?;
        Ok(match event {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => Some(key),
            _ => None,
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// If this fails, the terminal is gone.
fn restore() {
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
