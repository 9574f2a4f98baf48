//! The saved game: a puzzle and its moves as JSON, with a version and a checksum.
//!
//! Loading plays the moves again, so a file can hold no position that the rules forbid.

use std::io::{BufReader, Write};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::clock::Clock;
use super::state::{Game, Move};
use cluesat::deduce::Grade;
use cluesat::model::{Digit, Puzzle, Rules};
use cluesat::store::{FileError, Stream, write_file};

const FORMAT: &str = "cluesat game";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    rules: Rules,
    puzzle: String,
    grade: Option<Grade>,
    moves: Vec<String>,
    cursor: String,
    milliseconds: u64,
    hints: u32,
}

pub fn write(path: &Path, game: &Game) -> Result<(), FileError> {
    let rules = game.rules();
    let game = json!(Saved {
        rules: rules.clone(),
        puzzle: game.puzzle().to_string(),
        grade: game.grade,
        moves: game.moves().iter().map(|&played| spell_move(rules, played)).collect(),
        cursor: rules.cell_name(game.cursor),
        milliseconds: game.clock.elapsed().as_millis() as u64,
        hints: game.hints,
    });
    let file =
        json!({ "format": FORMAT, "version": VERSION, "crc32": checksum(&game), "game": game });
    write_file(path, |out| writeln!(out, "{file:#}"))
}

/// Reads a game, or says why not in a sentence that names the file.
pub fn read(path: &Path) -> Result<Game, String> {
    let name = path.display();
    let file = Stream::open(path).map_err(|error| error.to_string())?;
    let kept = |cause| format!("{name} {cause}; the file is left as it is");
    let damaged = |cause: String| kept(format!("is damaged ({cause})"));
    let file: Value = serde_json::from_reader(BufReader::new(file)).map_err(|cause| {
        if cause.is_io() { format!("{name}: {cause}") } else { damaged(cause.to_string()) }
    })?;
    if file["format"] != FORMAT {
        return Err(kept("is damaged, or is not a saved game".into()));
    }
    if file["version"] != VERSION {
        let version = &file["version"];
        return Err(kept(format!(
            "has format version {version}, and this release reads {VERSION}"
        )));
    }
    if file["crc32"] != checksum(&file["game"]) {
        return Err(damaged("its checksum does not match".into()));
    }
    Saved::deserialize(&file["game"])
        .map_err(|cause| cause.to_string())
        .and_then(replay)
        .map_err(damaged)
}

fn checksum(game: &Value) -> u32 {
    crc32fast::hash(game.to_string().as_bytes())
}

fn replay(saved: Saved) -> Result<Game, String> {
    let rules = &saved.rules;
    let puzzle = Puzzle::parse(rules, &saved.puzzle).map_err(|cause| cause.to_string())?;
    let mut game = Game::new(puzzle, saved.grade)?;
    for (text, number) in saved.moves.iter().zip(1..) {
        let played = read_move(rules, text).and_then(|played| game.play(played).ok());
        played.ok_or_else(|| format!("move {number} cannot be played"))?;
    }
    game.cursor = rules.cell_named(&saved.cursor).ok_or("the cursor is off the board")?;
    game.clock = Clock::stopped_at(Duration::from_millis(saved.milliseconds));
    game.hints = saved.hints;
    Ok(game)
}

fn spell_move(rules: &Rules, played: Move) -> String {
    let cell = rules.cell_name(played.cell());
    match played {
        Move::Write(_, digit) => format!("write {cell} {digit}"),
        Move::Erase(_) => format!("erase {cell}"),
        Move::Mark(_, digit) => format!("mark {cell} {digit}"),
    }
}

fn read_move(rules: &Rules, text: &str) -> Option<Move> {
    let digit = |word: &str| Digit::new(word.parse().ok()?);
    Some(match text.split(' ').collect_vec()[..] {
        ["write", cell, word] => Move::Write(rules.cell_named(cell)?, digit(word)?),
        ["erase", cell] => Move::Erase(rules.cell_named(cell)?),
        ["mark", cell, word] => Move::Mark(rules.cell_named(cell)?, digit(word)?),
        _ => return None,
    })
}
