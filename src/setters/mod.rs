//! The formats of the programs in which people set puzzles. Each states a whole puzzle with its
//! rules, so nothing about it has to be told from its looks. A rule that is not known is refused.

pub mod fpuzzles;
mod iss;
mod killers;
mod prose;
mod setting;
mod solo;
mod sudokumaker;

pub use prose::{is_stock, rule_label, unheeded_label};
pub use setting::{Setting, pieces, unsupported};

use crate::model::rule::Allowed;
use crate::model::{Digit, Rules, RulesSpec};

/// A program whose puzzles are read. It parses from its name in `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Program {
    #[strum(serialize = "f-puzzles")]
    FPuzzles,
    /// Interactive Sudoku Solver.
    Iss,
    Solo,
    SudokuMaker,
    SumoCue,
    /// Its own links are drawings, or keys to its server.
    SudokuPad,
}

impl Program {
    /// The program that a link, an id or a document comes from.
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_pad =
            ["sudokupad.app/", "crackingthecryptic.com/"].iter().any(|site| text.contains(site));
        [
            (fpuzzles::claims as fn(&str) -> bool, Self::FPuzzles),
            (iss::claims, Self::Iss),
            (sudokumaker::claims, Self::SudokuMaker),
            (killers::claims, Self::SumoCue),
            (solo::claims, Self::Solo),
        ]
        .into_iter()
        .find_map(|(claims, program)| claims(text).then_some(program))
        .or((is_pad && !text.contains(' ')).then_some(Self::SudokuPad))
    }

    /// The rules of a text's puzzle. A cell that allows several digits is a rule, and a given is none.
    pub fn read_rules(self, text: &str, skipped: &[String]) -> Result<RulesSpec, String> {
        if self != Self::Iss
            && !text.trim_start().starts_with('{')
            && text.lines().filter(|line| Self::of(line).is_some()).count() > 1
        {
            return Err("a rules file holds one puzzle, and this has several".into());
        }
        let mut setting = self.read(text, skipped)?;
        for (cell, digits) in setting.allowed.clone().into_iter().enumerate() {
            if ![1, setting.size()].contains(&digits.len()) {
                let (cells, digits) =
                    (setting.places([cell]), digits.iter().map(Digit::get).collect());
                setting.rules.rules.push(Allowed { cells, digits }.into());
            }
        }
        Ok(setting.rules)
    }

    /// The puzzle of a text. `skipped` names the parts that are passed over though they may be rules.
    pub fn read(self, text: &str, skipped: &[String]) -> Result<Setting, String> {
        let text = text.trim();
        match self {
            Self::FPuzzles => fpuzzles::read(text, skipped),
            Self::Iss => iss::read(text),
            Self::Solo => solo::read(text),
            Self::SudokuMaker => sudokumaker::read(text, skipped),
            Self::SumoCue => killers::read(text),
            Self::SudokuPad if text.len() < 200 => {
                Err("a short link of SudokuPad holds no puzzle, only a key to its server; use the \
                     setter's link to f-puzzles or SudokuMaker"
                    .into())
            }
            Self::SudokuPad => {
                Err("this link of SudokuPad is a drawing whose rules are prose; use \
                                    the setter's link to f-puzzles or SudokuMaker"
                    .into())
            }
        }
    }
}

/// The puzzle of a text, if that comes from one of the programs.
pub fn read(text: &str, skipped: &[String]) -> Option<Result<Setting, String>> {
    Some(Program::of(text)?.read(text, skipped))
}

/// Whether a text is a setter's puzzle with other rules than the usual ones.
pub fn has_rules(text: &str, skipped: &[String]) -> bool {
    let is_default = |spec| Rules::new(&spec).is_ok_and(|rules| rules.is_default());
    read(text, skipped).is_some_and(|it| it.map_or(text.len() > 100, |it| !is_default(it.rules)))
}

/// Refuses a label or a link with other rules in what stands, unnamed, before and after a puzzle.
pub fn check_beside([before, after]: [&str; 2], given: &RulesSpec) -> Result<(), String> {
    let label = |text| unheeded_label(text, given);
    let link = || after.split([' ', '\t', ',']).find(|word| has_rules(word, &[]));
    // An `x` before a puzzle is a variable, or a code of HoDoKu.
    let found = label(after).or(label(before).filter(|word| word.len() > 1));
    let advice = "give it as a flag, name its column in a header row, or put # before it";
    found.or_else(|| after.contains("://").then(link)?).map_or(Ok(()), |word| {
        let word: String = word.chars().take(40).collect();
        Err(format!("{word:?} beside the puzzle may state a rule; {advice}"))
    })
}

/// Whether a line is a part of ISS's text, in which a whole file is one puzzle.
pub fn is_iss_text(line: &str) -> bool {
    line.trim_start().starts_with('.') && iss::claims(line.trim())
}

/// Whether the entries of a JSON object are those of a setter's puzzle.
pub fn is_document(entries: &[(std::borrow::Cow<str>, &str)]) -> bool {
    entries.iter().any(|(key, value)| key == "grid" && fpuzzles::is_grid(value))
}
