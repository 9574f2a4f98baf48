//! The tables and automata that ISS packs into URL-safe base64.

use itertools::Itertools;

const SYMBOLS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The six bits of each symbol.
fn sextets(text: &str) -> Option<Vec<usize>> {
    text.bytes().map(|symbol| SYMBOLS.iter().position(|&known| known == symbol)).collect()
}

/// The pairs of digits that a key allows. It has a bit for each, the low one first in each symbol,
/// and leaves out the zeros at its end. In an `is_old` key the last two symbols are swapped.
pub fn pairs(key: &str, is_old: bool, size: usize) -> Result<Vec<[usize; 2]>, String> {
    let sextets = sextets(key).filter(|sextets| sextets.len() <= (size * size).div_ceil(6));
    let sextets = sextets.ok_or("the key of a Pair is damaged, or is for another size")?;
    let sextets =
        sextets.into_iter().map(|bits| if is_old && bits >= 62 { bits ^ 1 } else { bits });
    let bits = sextets.flat_map(|bits| (0..6).map(move |bit| bits >> bit & 1 == 1));
    Ok(bits
        .take(size * size)
        .positions(|bit| bit)
        .map(|at| [at / size + 1, at % size + 1])
        .collect())
}

pub struct Nfa {
    pub start: Vec<usize>,
    pub accept: Vec<usize>,
    /// Each is a state, some digits, and the state to which they lead.
    pub transitions: Vec<(usize, Vec<usize>, usize)>,
}

/// Bits, the high one first.
struct Bits(std::vec::IntoIter<bool>);

impl Bits {
    fn read(&mut self, count: usize) -> Option<usize> {
        (0..count).try_fold(0, |number, _| Some(number << 1 | usize::from(self.0.next()?)))
    }
}

/// Reads a header, and then the transitions of each state in turn until the bits run out. The
/// states in which it starts come first, and then the others that accept.
pub fn nfa(blob: &str, size: usize) -> Result<Nfa, String> {
    let read = || {
        let bits = sextets(blob)?
            .into_iter()
            .flat_map(|bits| (0..6).rev().map(move |bit| bits >> bit & 1 == 1));
        let mut bits = Bits(bits.take(blob.len() * 6 / 8 * 8).collect_vec().into_iter());
        let (format, state_bits, symbols) = (bits.read(2)?, bits.read(4)? + 1, bits.read(4)? + 1);
        let (starts, accepting) = (bits.read(state_bits)?, bits.read(state_bits)?);
        let flags: Vec<_> = (0..starts).map(|_| bits.read(1)).collect::<Option<_>>()?;
        let accept = flags
            .iter()
            .rev()
            .positions(|&flag| flag == 1)
            .chain(starts..starts + accepting)
            .collect();
        let count_bits = match format {
            0 => bits.read(4)?,
            1 => symbols,
            _ => return None,
        };
        let symbol_bits = (symbols - 1).checked_ilog2().map_or(1, |log| log as usize + 1);
        let mut transitions = Vec::new();
        for state in (0..).take_while(|_| count_bits > 0) {
            let Some(head) = bits.read(count_bits) else { break };
            let mut steps = Vec::new();
            if format == 0 {
                for _ in 0..head {
                    steps.push((bits.read(symbol_bits)?, bits.read(state_bits)?));
                }
            } else {
                for symbol in (0..symbols).filter(|symbol| head >> symbol & 1 == 1) {
                    steps.push((symbol, bits.read(state_bits)?));
                }
            }
            let steps = steps.into_iter().filter(|&(symbol, _)| symbol < size);
            let by_target = steps.map(|(symbol, target)| (target, symbol + 1)).into_group_map();
            transitions.extend(
                by_target.into_iter().sorted().map(|(target, digits)| (state, digits, target)),
            );
        }
        Some(Nfa { start: (0..starts).collect(), accept, transitions })
    };
    read().ok_or_else(|| "an NFA is damaged or cut off".into())
}
