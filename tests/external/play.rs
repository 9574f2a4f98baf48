//! The game in a real terminal.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::*;

/// A tmux server of its own, with one window of 80×24.
struct Tmux(tempfile::TempDir);

impl Tmux {
    fn run(&self, args: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket")).args(args);
        Run::from(tmux.output().expect("tmux is installed")).exits(0).stdout
    }

    #[track_caller]
    fn shows(&self, keys: &[&str], text: &str) {
        self.run(&[&["send-keys"], keys].concat());
        let started = Instant::now();
        loop {
            let screen = self.run(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return;
            }
            assert!(started.elapsed() < Duration::from_secs(60), "no {text:?} in\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = Command::new("tmux")
            .arg("-S")
            .arg(self.0.path().join("socket"))
            .arg("kill-server")
            .output();
    }
}

#[test]
fn a_whole_game_is_won_under_tmux() {
    let tmux = Tmux(tempfile::tempdir().unwrap());
    let save = tmux.0.path().join("game.json");
    let game = [env!("CARGO_BIN_EXE_cluesat"), "play", "--save", arg(&save), EXAMPLE_PUZZLE];
    let script = r#""$@"; echo "ended with $?"; read line; echo "read $line"; read line"#;
    tmux.run(
        &[&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script, "sh"], &game[..]]
            .concat(),
    );
    tmux.shows(&[], "This puzzle has one solution.");
    tmux.shows(&["5"], "r1c1 is a clue");
    tmux.shows(&["Right", "1"], "Clash: 1 cannot go in r1c2");
    tmux.shows(&["w", "0"], "\"0\" is not a row");
    tmux.shows(&["x"], "That key does nothing");
    tmux.shows(&["8"], "Wrote 8 in r1c2.");
    tmux.shows(&["e", "1", "2"], "Erased r1c2.");
    let blanks = EXAMPLE_PUZZLE.match_indices('.');
    let moves: String = blanks
        .map(|(at, _)| format!("w{}{}{}", at / 9 + 1, at % 9 + 1, &EXAMPLE_GRID[at..=at]))
        .collect();
    tmux.shows(&[&moves], "You win!");
    tmux.shows(&["q"], "ended with 0");
    tmux.shows(&["hello", "Enter"], "hello\nread hello");
}
