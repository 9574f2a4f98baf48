//! The symbols that stand for digits.

use std::fmt;
use std::str::FromStr;

use super::{UnknownName, named};

/// The largest size at which a cell is one symbol.
pub(crate) const MAX_SYMBOL_SIZE: usize = 35;

/// The symbols that stand for the digits, in order. Letter case never matters.
///
/// ```
/// use cluesat::format::Alphabet;
/// use cluesat::model::{Puzzle, Rules};
///
/// let letters: Alphabet = "A-P".parse()?;
/// assert!(letters.suits(4) && !letters.suits(27));
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// assert_eq!(letters.spell(&puzzle), "..A.C.....CB....");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alphabet {
    /// 1-9 then A-Z, as the model prints: `1-G` at size 16.
    #[default]
    Standard,
    /// 0-9 then A-Z: `0-F` at size 16.
    FromZero,
    /// A-Z: `A-P` at size 16.
    Letters,
}

impl Alphabet {
    fn symbols(self) -> &'static [u8] {
        let all = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        match self {
            Self::Standard => &all[1..],
            Self::FromZero => &all[..MAX_SYMBOL_SIZE],
            Self::Letters => &all[10..],
        }
    }

    /// Whether it can spell a board of this size. Past size 35 the standard spelling is numbers.
    pub fn suits(self, size: usize) -> bool {
        self == Self::Standard || size <= self.symbols().len()
    }

    /// Its first and last symbol at a size, such as `0-F`.
    pub fn name(self, size: usize) -> String {
        let symbols = self.symbols();
        let last = symbols[size.clamp(1, symbols.len()) - 1];
        format!("{}-{}", char::from(symbols[0]), char::from(last))
    }

    /// The one-line form of a puzzle or grid in this alphabet, which must [suit](Self::suits) its size.
    pub fn spell(self, board: &impl fmt::Display) -> String {
        let mut symbols = board.to_string().into_bytes();
        self.respell(&mut symbols);
        String::from_utf8_lossy(&symbols).into_owned()
    }

    /// Appends the one-line form of a board's digits, with 0 for a blank. It must suit their size.
    ///
    /// # Panics
    /// It may, if a digit is over the size.
    #[inline]
    pub fn spell_digits(self, size: usize, digits: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        super::spelling::spell(size, digits, out);
        self.respell(&mut out[start..]);
    }

    /// Turns a board in the standard spelling into this alphabet, which must suit its size.
    #[inline]
    pub fn respell(self, board: &mut [u8]) {
        if self == Self::Standard {
            return;
        }
        for symbol in board {
            let index = rank(*symbol).and_then(|rank| rank.checked_sub(1));
            *symbol = *index.and_then(|index| self.symbols().get(index)).unwrap_or(symbol);
        }
    }

    /// Whether a board spelled in this alphabet shows that it is, so that nothing has to say so.
    #[inline]
    pub fn is_evident(self, size: usize, board: &[u8]) -> bool {
        (self == Self::Standard && size != 16) || Self::shown_by(size, board) == Some(self)
    }

    /// The digit that a symbol stands for, or 0 for a blank.
    pub(crate) fn value(self, size: usize, symbol: u8) -> Option<u8> {
        let first = rank(self.symbols()[0])?;
        match rank(symbol).and_then(|rank| rank.checked_sub(first)) {
            Some(index) if index < size => Some(index as u8 + 1),
            _ => (is_blank(symbol) || is_blank_letter(size, symbol) || symbol == b'0').then_some(0),
        }
    }

    /// The alphabet of a board, unless its symbols leave that open.
    pub(crate) fn shown_by(size: usize, board: &[u8]) -> Option<Self> {
        let (mut seen, mut zeros, mut has_blank) = (0_u64, 0, false);
        for &symbol in board {
            match rank(symbol) {
                _ if is_blank(symbol) || is_blank_letter(size, symbol) => has_blank = true,
                Some(0) => zeros += 1,
                Some(rank) => seen |= 1 << rank,
                None => {}
            }
        }
        let Some(highest) = seen.checked_ilog2().map(|rank| rank as usize) else {
            return Some(Self::Standard);
        };
        let has_digit = seen.trailing_zeros() < 10;
        if !has_digit && highest > size && highest < size + 10 && Self::Letters.suits(size) {
            return Some(Self::Letters);
        }
        let zero_is_a_value = zeros > 0 && if has_blank { size > 9 } else { zeros == size };
        match size {
            _ if highest > size => Some(Self::Standard),
            ..=9 if has_blank && (1..=size).contains(&zeros) && highest < size => None,
            ..=9 => Some(Self::Standard),
            _ if highest < size && zero_is_a_value => Some(Self::FromZero),
            _ if has_blank && zero_is_a_value => None,
            16 if highest < size || !has_digit => None,
            _ => Some(Self::Standard),
        }
    }
}

/// Whether some symbols have blanks, if they are just digits up to `size` and either dots or zeros.
/// Nearly every board is like that, and none such leaves its alphabet open at a size up to 9.
#[inline]
pub(crate) fn plain_has_blanks(size: usize, symbols: &[u8]) -> Option<bool> {
    // No early exit, so that this vectorises.
    let (mut strays, mut dots, mut zeros) = (size > 9, false, false);
    for &symbol in symbols {
        strays |= (symbol != b'.') & (symbol.wrapping_sub(b'0') > size as u8);
        dots |= symbol == b'.';
        zeros |= symbol == b'0';
    }
    (!(strays || (dots && zeros))).then_some(dots || zeros)
}

/// The digit of a symbol that [`plain_has_blanks`] accepts.
#[inline]
pub(crate) fn plain_value(symbol: u8) -> u8 {
    symbol.saturating_sub(b'0')
}

/// A symbol's place in 0-9 then A-Z.
#[inline]
pub(crate) fn rank(symbol: u8) -> Option<usize> {
    char::from(symbol).to_digit(36).map(|rank| rank as usize)
}

/// Whether a symbol is a blank in every alphabet.
#[inline]
pub(crate) fn is_blank(symbol: u8) -> bool {
    matches!(symbol, b'.' | b'_' | b'*' | b'-' | b'?')
}

/// `x` is a blank on boards too small for it to be a digit.
#[inline]
pub(crate) fn is_blank_letter(size: usize, symbol: u8) -> bool {
    size <= 16 && symbol.eq_ignore_ascii_case(&b'x')
}

/// Its range at size 16, which names it at any size.
impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name(16))
    }
}

/// Reads a range such as `0-F`, the symbols written out, or `standard`, `hex` or `letters`.
impl FromStr for Alphabet {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let name = text.trim().to_ascii_uppercase();
        let is_named = |&(alphabet, word): &(Self, &str)| match name.as_bytes() {
            [first, b'-', last] => {
                *first == alphabet.symbols()[0] && alphabet.symbols().contains(last)
            }
            symbols => {
                name == word || (symbols.len() > 3 && alphabet.symbols().starts_with(symbols))
            }
        };
        let all =
            [(Self::Standard, "STANDARD"), (Self::FromZero, "HEX"), (Self::Letters, "LETTERS")];
        match all.into_iter().find(is_named) {
            Some((alphabet, _)) => Ok(alphabet),
            None => named("alphabet", &all.map(|(alphabet, _)| alphabet), text),
        }
    }
}
