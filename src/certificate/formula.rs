//! The formulas that certificates refute. The prover and the verifier both build them here.

use std::cell::Cell as Shared;
use std::io::{self, Write};

use itertools::Itertools;

use super::totalizer::{TotalizerTree, clue_lit};
use crate::cnf::{Amo, ClauseCounter, ClauseSink, DimacsWriter, Exclusions, Lit};
use crate::encode::{ClueMode, EncodeOptions, Encoder, Encoding, Question, SumEncoding};
use crate::model::{CellSet, Grid, Puzzle, Rules};

/// Goes up if any claim gets other bytes than before. Stored certificates need the old ones kept.
pub(super) const CONSTRUCTION: u32 = 1;

/// What a manifest that names no options means. They are spelled out, so that a change of the
/// encoder's defaults changes no certificate.
pub(super) const USUAL_OPTIONS: EncodeOptions = EncodeOptions {
    encoding: Encoding::Extended,
    amo: Amo::Pairwise,
    clues: ClueMode::Reduce,
    keep_duplicates: false,
    sums: SumEncoding::Sets,
};

/// Something that is said not to exist. Its formula has a model if it does.
pub(super) enum Sought<'a> {
    /// A solution of the puzzle.
    Solution(&'a Puzzle, &'a EncodeOptions),
    /// A solution other than this grid, which must be one.
    OtherSolution(&'a Puzzle, &'a Grid, &'a EncodeOptions),
    /// A grid of the rules that is none of these.
    FurtherGrid(&'a Rules, &'a [Grid], &'a EncodeOptions),
    /// At most `limit` cells that hit every set.
    HittingSet { tree: &'a TotalizerTree, limit: usize, sets: &'a [CellSet] },
}

impl Sought<'_> {
    /// Gives the clauses to a sink, and returns the number of variables.
    pub fn emit(&self, sink: &mut dyn ClauseSink) -> u32 {
        match *self {
            Self::Solution(puzzle, options) => {
                emit_empty_first(&Encoder::new(puzzle, options), sink)
            }
            Self::OtherSolution(puzzle, solution, options) => {
                let question = Question::Unique(solution.clone());
                emit_empty_first(&Encoder::new(puzzle, options).asking(question), sink)
            }
            Self::FurtherGrid(rules, grids, options) => {
                let encoder = Encoder::new(&Puzzle::empty(rules), options);
                let variables = emit_empty_first(&encoder, sink);
                grids.iter().for_each(|grid| encoder.forbid(grid, sink));
                variables
            }
            Self::HittingSet { tree, limit, sets } => {
                let variables = tree.emit_at_most(limit, sink);
                sets.iter().for_each(|set| sink.add_clause(&hit_clause(set)));
                variables
            }
        }
    }

    /// Writes the `p cnf` line and the clauses, with no comment.
    pub fn write_dimacs(&self, out: impl Write) -> io::Result<()> {
        let clauses = Shared::new(0);
        let variables = self.emit(&mut ClauseCounter(&clauses));
        let mut writer = DimacsWriter::new(out, variables, clauses.get());
        self.emit(&mut writer);
        writer.finish()
    }
}

/// Empty clauses go first, because the checker rate crashes on one that follows a unit.
fn emit_empty_first(encoder: &Encoder, sink: &mut dyn ClauseSink) -> u32 {
    encoder.emit(&mut Filter { sink, wants_empty: true });
    encoder.emit(&mut Filter { sink, wants_empty: false })
}

/// Passes on either the empty clauses or the others.
struct Filter<'a> {
    sink: &'a mut dyn ClauseSink,
    wants_empty: bool,
}

impl ClauseSink for Filter<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        if clause.is_empty() == self.wants_empty {
            self.sink.add_clause(clause);
        }
    }

    fn add_exclusions(&mut self, exclusions: Exclusions<'_>) {
        if !self.wants_empty {
            self.sink.add_exclusions(exclusions);
        }
    }

    fn is_closed(&self) -> bool {
        self.sink.is_closed()
    }
}

/// "Some cell of the set is a clue."
pub(super) fn hit_clause(set: &CellSet) -> Vec<Lit> {
    set.iter().map(clue_lit).collect_vec()
}
