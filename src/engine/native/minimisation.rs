//! Drops from a learnt clause the literals that its others imply (Sörensson and Biere, SAT 2009).
//!
//! A way has one value on the trail, so it stands for its literal here.

/// How many reasons deep a literal is followed to show that a clause does not need it.
const MAX_RECURSION: u32 = 8;

/// Why each literal of a trail holds.
pub(super) trait Implications {
    fn level(&self, way: usize) -> usize;

    /// Whether `test` passes for each other way in a way's reason. It never does for a decision.
    fn is_reason_all(&mut self, way: usize, test: impl FnMut(&mut Self, usize) -> bool) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// In the clause, or implied by it.
    Covered,
    NotImplied,
}

/// What is known of each way while one conflict is analysed.
#[derive(Default)]
pub(super) struct Marks {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// Whether the clause has a literal at each level.
    has_level: Vec<bool>,
}

impl Marks {
    /// Forgets the last conflict.
    pub(super) fn reset(&mut self, ways: usize, deepest_level: usize) {
        self.marked.drain(..).for_each(|way| self.marks[way] = Mark::Unseen);
        self.marks.resize(ways, Mark::Unseen);
        self.has_level.clear();
        self.has_level.resize(deepest_level + 1, false);
    }

    /// Notes that a way is in the clause, or implied by it.
    #[inline]
    pub(super) fn cover(&mut self, way: usize) {
        self.mark(way, Mark::Covered);
    }

    #[inline]
    pub(super) fn is_covered(&self, way: usize) -> bool {
        self.marks[way] == Mark::Covered
    }

    pub(super) fn marked(&self) -> &[usize] {
        &self.marked
    }

    /// Shortens a clause whose ways are covered, but for its first literal. Gives its number of levels.
    pub(super) fn minimise<L: Copy>(
        &mut self,
        graph: &mut impl Implications,
        clause: &mut Vec<L>,
        way: impl Fn(L) -> usize,
    ) -> usize {
        clause.iter().for_each(|&literal| self.has_level[graph.level(way(literal))] = true);
        let mut kept = 1;
        for at in 1..clause.len() {
            clause[kept] = clause[at];
            kept += usize::from(!self.is_implied(graph, way(clause[at]), MAX_RECURSION));
        }
        clause.truncate(kept);
        self.has_level.iter().filter(|&&has| has).count()
    }

    #[inline]
    fn mark(&mut self, way: usize, mark: Mark) {
        self.marks[way] = mark;
        self.marked.push(way);
    }

    fn is_implied(&mut self, graph: &mut impl Implications, way: usize, depth: u32) -> bool {
        graph.is_reason_all(way, |graph, cause| {
            let level = graph.level(cause);
            if self.marks[cause] == Mark::Unseen && level > 0 {
                let is_implied =
                    depth > 0 && self.has_level[level] && self.is_implied(graph, cause, depth - 1);
                self.mark(cause, if is_implied { Mark::Covered } else { Mark::NotImplied });
            }
            self.marks[cause] != Mark::NotImplied
        })
    }
}
