//! Many short lists of numbers in one allocation.

use std::ops::Index;

/// Lists that lie end to end.
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl Lists {
    pub(super) fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.items.clear();
    }

    pub(super) fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.starts.push(self.items.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn item_count(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    /// Makes list `i` hold each `j` whose list in `other` holds `i`.
    pub(super) fn invert(&mut self, other: &Self, lists: usize) {
        self.starts.clear();
        self.starts.resize(lists + 1, 0);
        other.items.iter().for_each(|&item| self.starts[item as usize] += 1);
        (0..lists).for_each(|list| self.starts[list + 1] += self.starts[list]);
        self.items.resize(other.items.len(), 0);
        for list in (0..other.len() as u32).rev() {
            for &item in &other[list] {
                self.starts[item as usize] -= 1;
                self.items[self.starts[item as usize] as usize] = list;
            }
        }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
