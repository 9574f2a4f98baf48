//! Reading a board's cells in some order, under the relabelling that makes the reading least.

use crate::model::{Digit, DigitSet, Rules};

/// A reading under way. What it has read fixes part of the relabelling.
pub(super) trait Reading: Clone {
    /// What a cell reads as. Values sort as the printed cells do.
    type Value: Copy + Ord;

    /// What a cell would read as if it came next; nothing if its content is not known yet.
    fn peek(&self, cell: u16) -> Option<Self::Value>;

    /// Reads a cell.
    fn read(&mut self, cell: u16) -> Option<Self::Value>;
}

/// Givens get the labels of their class in order of appearance.
#[derive(Clone)]
pub(super) struct Givens<'a> {
    values: &'a [u8],
    /// Whether 0 stands for a digit still to be filled in, and not for a blank.
    is_partial: bool,
    labels: [u8; Rules::MAX_SIZE + 1],
    classes: &'a [DigitSet],
    used: DigitSet,
}

impl<'a> Givens<'a> {
    pub(super) fn new(values: &'a [u8], is_partial: bool, classes: &'a [DigitSet]) -> Self {
        Self {
            values,
            is_partial,
            labels: [0; Rules::MAX_SIZE + 1],
            classes,
            used: DigitSet::EMPTY,
        }
    }

    /// Each digit's label once these cells are read. Digits that they lack come last in their class.
    pub(super) fn labels_after(mut self, cells: &[u16], rules: &Rules) -> Vec<Digit> {
        for &cell in cells {
            self.read(cell);
        }
        rules.digits().filter_map(|digit| Digit::new(self.take(digit.get())?)).collect()
    }

    #[inline]
    fn label(&self, value: u8) -> Option<u8> {
        match (Digit::new(value), self.labels[usize::from(value)]) {
            (None, _) => (!self.is_partial).then_some(0),
            (Some(digit), 0) => {
                let class = self.classes.iter().find(|class| class.contains(digit))?;
                (*class - self.used).first().map(Digit::get)
            }
            (_, label) => Some(label),
        }
    }

    #[inline]
    fn take(&mut self, value: u8) -> Option<u8> {
        let label = self.label(value)?;
        if std::mem::replace(&mut self.labels[usize::from(value)], label) != label {
            self.used.insert(Digit::new(label)?);
        }
        Some(label)
    }
}

impl Reading for Givens<'_> {
    type Value = u8;

    #[inline]
    fn peek(&self, cell: u16) -> Option<u8> {
        self.label(self.values[usize::from(cell)])
    }

    #[inline]
    fn read(&mut self, cell: u16) -> Option<u8> {
        self.take(self.values[usize::from(cell)])
    }
}

/// Pencilmarks split the classes of digits ever further, with the least labels for those ruled out.
#[derive(Clone)]
pub(super) struct Pencilmarks<'a> {
    allowed: &'a [DigitSet],
    classes: Vec<Class>,
}

/// Digits that no cell has told apart yet, and as many labels for them.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) digits: DigitSet,
    pub(super) labels: DigitSet,
}

impl Class {
    /// Those of its digits that are allowed, with its highest labels.
    fn keeping(self, allowed: DigitSet) -> Self {
        let ruled_out = (self.digits - allowed).len();
        Self { digits: self.digits & allowed, labels: self.labels.iter().skip(ruled_out).collect() }
    }
}

impl<'a> Pencilmarks<'a> {
    pub(super) fn new(allowed: &'a [DigitSet], classes: &[DigitSet]) -> Self {
        let classes = classes.iter().map(|&digits| Class { digits, labels: digits }).collect();
        Self { allowed, classes }
    }

    pub(super) fn into_classes(self) -> Vec<Class> {
        self.classes
    }
}

impl Reading for Pencilmarks<'_> {
    /// A bit for each label, the first label's highest.
    type Value = u128;

    fn peek(&self, cell: u16) -> Option<u128> {
        let allowed = self.allowed[usize::from(cell)];
        let labels = self.classes.iter().map(|class| class.keeping(allowed).labels.bits());
        Some(labels.sum::<u128>().reverse_bits())
    }

    fn read(&mut self, cell: u16) -> Option<u128> {
        let (marks, allowed) = (self.peek(cell), self.allowed[usize::from(cell)]);
        for index in 0..self.classes.len() {
            let (class, kept) = (self.classes[index], self.classes[index].keeping(allowed));
            if !kept.digits.is_empty() && kept.digits != class.digits {
                let (digits, labels) = (class.digits - kept.digits, class.labels - kept.labels);
                self.classes[index] = Class { digits, labels };
                self.classes.push(kept);
            }
        }
        marks
    }
}
