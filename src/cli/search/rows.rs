//! A search's rows as text.

use itertools::Itertools;
use serde_json::Value;

use crate::cli::page::{Page, Printable};
use cluesat::format::{Alphabet, printable};
use cluesat::jobs::ResultRow;
use cluesat::model::Rules;

const BOARD_FIELDS: [&str; 6] = ["puzzle", "grid", "solution", "canonical", "image_of", "other"];

pub fn lay_out(page: &mut Page, row: ResultRow, alphabet: Alphabet) {
    if page.json { json_row(page, &row, alphabet) } else { plain_row(page, &row, alphabet) }
}

/// A board of a row.
struct Spelled<'a>(&'a Rules, &'a str);

impl Printable for Spelled<'_> {
    fn rules(&self) -> &Rules {
        self.0
    }

    fn is_pencilmark(&self) -> bool {
        self.1.len() == self.0.size().pow(3) && !self.1.contains(',')
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.1.as_bytes());
    }
}

fn json_row(page: &mut Page, row: &ResultRow, alphabet: Alphabet) {
    let (key, lead) = row.lead();
    let line = page.start(alphabet, key, &Spelled(row.rules(), lead));
    row.fields().iter().skip(1).fold(line, |line, (key, value)| match value.as_str() {
        Some(board) if BOARD_FIELDS.contains(&key.as_str()) => {
            line.board(key, &Spelled(row.rules(), board))
        }
        _ => line.field(key, value),
    });
}

fn plain_row(page: &mut Page, row: &ResultRow, alphabet: Alphabet) {
    let field = |key| row.fields().get(key).filter(|value| !value.is_null());
    let name = row.text("name").map(|name| format!("# {}", printable(name)));
    if let Some(Value::Array(cells)) = field("cells") {
        let cells = cells.iter().filter_map(Value::as_str);
        return page.text_line(cells.chain(name.as_deref()).join(" "));
    }
    let (key, lead) = row.lead();
    let line = page.start(alphabet, key, &Spelled(row.rules(), lead));
    let shown: &[&str] = match field("minimum") {
        Some(_) => &["minimum", "certified"],
        None => &["lower", "upper", "certified", "depth", "braid"],
    };
    let words = shown.iter().filter_map(|&key| Some(format!("{key}={}", field(key)?)));
    words.chain(name).fold(line, |line, word| line.word(word));
}
