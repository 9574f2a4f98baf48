//! One run of the program: starting games, and keeping the one in hand.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::menu::Choice;
use super::state::Game;
use super::{Remark, Reply, save};
use crate::cli::status::Failure;
use cluesat::deduce::{self, Grade};
use cluesat::engine::{EngineError, EngineOptions, Verdict};
use cluesat::model::{Budget, Puzzle, Rules};
use cluesat::search::generate::{GenerateError, GenerateOptions, Generator};
use cluesat::store::FileError;

/// How long a level is looked for. Some rules have no puzzle of some grades.
const LEVEL_PATIENCE: Duration = Duration::from_secs(20);
/// How long a given puzzle is checked and graded for. A large one can take far longer.
const CHECK_PATIENCE: Duration = Duration::from_secs(2);

/// Where and when games are saved.
pub struct Storage {
    pub path: Option<PathBuf>,
    /// Whether leaving a game saves it unasked.
    pub is_automatic: bool,
}

pub struct Session {
    pub budget: Budget,
    pub game: Option<Game>,
    /// The rules of the levels.
    rules: Rules,
    /// The seed of the next level.
    seed: u64,
    storage: Storage,
    /// Whether the game in hand has been in a file, which must then be kept up to date.
    is_stored: bool,
}

impl Session {
    pub fn new(rules: Rules, seed: u64, storage: Storage, budget: &Budget) -> Self {
        Self { budget: budget.clone(), game: None, rules, seed, storage, is_stored: false }
    }

    /// The rules of the game in hand, or else of the levels.
    pub fn rules(&self) -> &Rules {
        self.game.as_ref().map_or(&self.rules, Game::rules)
    }

    pub fn menu(&self) -> Vec<Choice> {
        let is_saved = || self.storage.path.as_deref().is_some_and(Path::exists);
        Choice::all(self.game.as_ref().map_or_else(is_saved, |game| !game.is_won()))
    }

    /// Starts the game that a choice of the menu stands for: a level, or else the last game.
    pub fn choose(&mut self, choice: Choice) -> Reply {
        match choice {
            Choice::Level(grade) => self.start_level(grade),
            _ => self.resume(),
        }
    }

    /// Starts a given puzzle, unless it has no solution.
    pub fn start_puzzle(&mut self, puzzle: Puzzle) -> Result<Option<Remark>, Failure> {
        let budget = self.budget.child(Some(CHECK_PATIENCE));
        let (grade, text) = match EngineOptions::default().build(&budget)?.check(&puzzle) {
            Ok(Verdict::None) => return Ok(None),
            Ok(Verdict::Multiple(..)) => {
                (None, "This puzzle has several solutions. Any of them wins.")
            }
            Ok(Verdict::Unique(_)) => {
                (deduce::grade(&puzzle, &budget).ok().flatten(), "This puzzle has one solution.")
            }
            Err(EngineError::Stopped) if !self.budget.is_spent() => {
                (None, "There was no time to tell how many solutions this puzzle has.")
            }
            Err(cause) => return Err(cause.into()),
        };
        Ok(Game::new(puzzle, grade).ok().map(|game| self.start(game, false, text)))
    }

    /// Starts a new unique puzzle of a grade.
    pub fn start_level(&mut self, grade: Grade) -> Reply {
        let seed = self.seed;
        self.seed = seed.wrapping_add(1);
        let puzzle = level(&self.rules, grade, seed, &self.budget.child(Some(LEVEL_PATIENCE)));
        let puzzle = puzzle.map_err(|cause| match cause {
            GenerateError::Stopped(_) => Remark::new(format!(
                "No {grade} puzzle turned up in time, and {} may have none. Try another level.",
                self.rules
            )),
            cause => Remark::new(format!("No puzzle: {cause}.")),
        })?;
        let text = format!("A new {grade} puzzle, from seed {seed}.");
        Ok(self.start(Game::new(puzzle, Some(grade)).map_err(Remark::new)?, false, &text))
    }

    /// Goes back to the game in hand, or else to the saved one.
    fn resume(&mut self) -> Reply {
        match (&self.game, self.storage.path.clone()) {
            (None, Some(path)) => self.load(&path),
            (None, None) => Err(Remark::new("There is no saved game.")),
            (Some(_), _) => Ok(Remark::new("Welcome back.")),
        }
    }

    pub fn load(&mut self, path: &Path) -> Reply {
        let game = save::read(path).map_err(Remark::new)?;
        Ok(self.start(game, true, &format!("Resumed the game in {}.", path.display())))
    }

    pub fn save(&mut self) -> Reply {
        let (Some(game), Some(wanted)) = (&self.game, &self.storage.path) else {
            return Err(Remark::new(
                "Not saved: there is no home folder. Name a file with --save.",
            ));
        };
        // Only a sound saved game is ever replaced.
        let is_free = |path: &PathBuf| !path.is_file() || save::read(path).is_ok();
        let numbered = (2..).map(|number| {
            let mut name = wanted.clone().into_os_string();
            name.push(format!(".{number}"));
            PathBuf::from(name)
        });
        let mut paths = std::iter::once(wanted.clone()).chain(numbered);
        let path = paths.find(is_free).expect("the names never end");
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)
            .map_err(FileError::at(folder))
            .and_then(|()| save::write(&path, game))
            .map_err(|cause| Remark::new(format!("Not saved: {cause}")))?;
        self.is_stored = true;
        let mut text = format!("Saved the game in {}.", path.display());
        if path != *wanted {
            text +=
                &format!(" {} is not a sound saved game, and is left as it is.", wanted.display());
        }
        Ok(Remark::new(text))
    }

    /// Stops the clock, and saves the game if there is something to lose.
    pub fn leave(&mut self) -> Option<Reply> {
        let game = self.game.as_mut()?;
        game.run_clock(false);
        let is_under_way = !game.moves().is_empty() && !game.is_won();
        let is_automatic = self.storage.is_automatic && self.storage.path.is_some();
        (is_automatic && (is_under_way || self.is_stored)).then(|| self.save())
    }

    fn start(&mut self, game: Game, is_stored: bool, text: &str) -> Remark {
        let remark = if game.is_won() { game.congratulation() } else { Remark::new(text) };
        (self.game, self.is_stored) = (Some(game), is_stored);
        remark
    }
}

/// A unique puzzle of a grade. It is padded, since under most rules minimal ones are all fiendish.
fn level(rules: &Rules, grade: Grade, seed: u64, budget: &Budget) -> Result<Puzzle, GenerateError> {
    let mut options = GenerateOptions::default();
    (options.grade, options.pad) = (Some(grade), true);
    let mut engine = EngineOptions::default().build(budget)?;
    let made = Generator::new(rules, &options, seed)?.puzzles(engine.as_mut(), budget).next();
    Ok(made.expect("only an error ends the series")?.puzzle)
}
