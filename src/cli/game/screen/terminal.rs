//! Taking over the terminal, and giving it back however the game ends.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;

use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::execute;
use ratatui::{DefaultTerminal, Frame};

use crate::cli::game::feed::Feed;
use cluesat::model::Budget;

/// Raw mode on the alternate screen, until it is dropped.
///
/// The terminal's own `Drop` is skipped, since it panics if the window has closed.
pub struct FullScreen(ManuallyDrop<DefaultTerminal>);

impl FullScreen {
    /// Also sets a panic hook that restores the terminal first, so that the message can be read.
    pub fn enter() -> io::Result<Self> {
        let terminal = ratatui::try_init().inspect_err(|_| restore())?;
        Ok(Self(ManuallyDrop::new(terminal)))
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.0.draw(render).map(drop)
    }

    /// False once the window has closed. The event reader never reports that.
    pub fn is_attached(&self) -> bool {
        io::stdout().is_terminal()
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

/// A failure here means that there is no terminal left to tell.
fn restore() {
    // Leaving the alternate screen again would move the cursor back over a panic's message.
    if !std::thread::panicking() {
        let _ = ratatui::try_restore();
    }
    let _ = execute!(io::stdout(), Show);
}

/// Keys and resizes. Raw mode turns Ctrl-C into a key, and this turns it back, so that it stops slow work too.
pub fn events(budget: &Budget) -> io::Result<Feed<Event>> {
    let budget = budget.clone();
    Feed::new(std::iter::repeat_with(event::read).inspect(move |event| {
        if let Ok(Event::Key(key)) = event
            && (key.modifiers, key.code) == (KeyModifiers::CONTROL, KeyCode::Char('c'))
            && !(cfg!(unix) && signal_hook::low_level::raise(signal_hook::consts::SIGINT).is_ok())
        {
            budget.cancel();
        }
    }))
}

#[cfg(all(test, unix))]
#[path = "../../../../tests/support/pty.rs"]
mod pty;

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::pty::Pty;
    use super::*;

    const IN_CHILD: &str = "CLUESAT_TEST_PANICS";

    /// Runs itself again on a terminal, where it panics.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        if std::env::var_os(IN_CHILD).is_some() {
            let mut screen = FullScreen::enter().unwrap();
            screen.draw(|frame| frame.render_widget("drawn", frame.area())).unwrap();
            panic!("on purpose");
        }
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_panic_restores_the_terminal", "--nocapture"]).env(IN_CHILD, "1");
        let mut pty = Pty::spawn(command, 80, 24);
        pty.wait_for("drawn");
        let (code, after) = pty.finish_restored();
        assert_eq!(code, Some(101));
        assert!(after.contains("on purpose"), "{after:?}");
    }
}
