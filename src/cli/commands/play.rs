//! The `play` command.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::context::Context;
use crate::cli::flags::InputArgs;
use crate::cli::game::playable;
use crate::cli::game::{Remark, Session, Storage, plain, screen};
use crate::cli::page::symbols_unlike_numbers;
use crate::cli::signals;
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::deduce::Grade;
use cluesat::store::FileError;

/// Play Sudoku in the terminal
///
/// Starts at a menu of levels, or with the first puzzle of INPUT. Every level is a new puzzle with
/// one solution. Leaving a game saves it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cluesat play
  cluesat play --level hard --variant x
  cluesat play --plain ..1.3.....32....")]
#[command(mut_arg("inputs", |input| input.help("A file, `-`, or the puzzle itself [default: the menu]")))]
pub struct Args {
    /// Ask by prompts, for pipes and screen readers. This is the default without a terminal
    #[arg(long)]
    plain: bool,

    /// Start a new puzzle: easy, medium, hard, expert or fiendish
    #[arg(long, visible_alias = "grade", value_name = "GRADE", conflicts_with = "inputs")]
    level: Option<Grade>,

    /// Go on with the saved game, or the one in FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "level"])]
    resume: Option<Option<PathBuf>>,

    /// Save in this file [default: cluesat/game.json in $XDG_STATE_HOME or ~/.local/state]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    // With the puzzle on standard input, the full-screen game takes its keys from the terminal itself.
    let reads_puzzle = args.input.inputs.iter().any(|input| input == "-");
    let has_screen =
        io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
    let is_plain = args.plain || !has_screen || !(reads_puzzle || io::stdin().is_terminal());
    if is_plain && reads_puzzle {
        return Err(Failure::error(
            "the prompts read standard input, so give the puzzle as a file or an argument",
        ));
    }

    let named = args.save.clone().or(args.resume.clone().flatten());
    // A script replaces nobody's saved game unless it is told to.
    let is_automatic =
        named.is_some() || args.resume.is_some() || !is_plain || io::stdin().is_terminal();
    let path = named.or_else(default_path);
    let seed = context.given_seed.unwrap_or_else(cluesat::jobs::fresh_seed);
    let storage = Storage { path: path.clone(), is_automatic };

    let refused = |refusal: Remark| {
        context.budget.check().map_or(Failure::Stopped, |()| Failure::Error(refusal.text))
    };
    let (mut session, opening) = if args.input.inputs.is_empty() {
        let mut session = Session::new(
            playable(&args.input.rules.rules()?).map_err(Failure::error)?.clone(),
            seed,
            storage,
            &context.budget,
        );
        let opening = match (args.level, args.resume) {
            (Some(grade), _) => Some(session.start_level(grade)),
            (_, Some(file)) => {
                let no_home =
                    || Failure::error("there is no home folder, so --resume needs a file");
                Some(session.load(&file.or(path).ok_or_else(no_home)?))
            }
            _ => None,
        };
        (session, opening.transpose().map_err(refused)?)
    } else {
        let record = args
            .input
            .open()?
            .next()
            .ok_or_else(|| Failure::error("the input has no puzzle"))??;
        let mut session = Session::new(
            playable(record.puzzle.rules()).map_err(Failure::error)?.clone(),
            seed,
            storage,
            &context.budget,
        );
        let symbols = symbols_unlike_numbers(&record);
        let Some(mut opening) = session.start_puzzle(record.puzzle)? else {
            note(
                "this puzzle has no solution, so it cannot be played; `cluesat check --why` tells why",
            );
            return Ok(Status::Negative);
        };
        if let Some(symbols) = symbols {
            let size = session.rules().size();
            opening.text += &format!(" Its symbols {symbols} are 1 to {size} here.");
        }
        (session, Some(opening))
    };

    signals::allow_to_wind_up(Duration::from_secs(5));
    #[cfg(unix)]
    end_on_hangup().map_err(Failure::error)?;
    let played = if is_plain {
        plain::run(&mut session, opening)
    } else {
        screen::run(&mut session, opening)
    };
    if let Some(saved) = session.leave() {
        note(saved.map_err(|refusal| Failure::Error(refusal.text))?.text);
    }
    played.map_err(FileError::at(Path::new("the terminal")))?;
    Ok(if context.budget.is_spent() { Status::Stopped } else { Status::Done })
}

/// Makes a closed window end the game as SIGTERM does, with time to save it.
#[cfg(unix)]
fn end_on_hangup() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    let mut hangups = signal_hook::iterator::Signals::new([SIGHUP])?;
    let relay = move || hangups.forever().try_for_each(|_| signal_hook::low_level::raise(SIGTERM));
    std::thread::Builder::new().spawn(relay).map(drop)
}

fn default_path() -> Option<PathBuf> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(state.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("cluesat/game.json"))
}
