//! The embedded varisat, made to stop on a [`Budget`].
//!
//! varisat has no limit of its own, but gives up when its proof cannot be written. So it writes
//! its native proof, the only kind that allows assumptions and later clauses, to a sink that
//! fails once the budget is spent.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Write};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use varisat::{ExtendFormula, ProofFormat, Solver};

use super::Backend;
use crate::cnf::{ClauseSink, Lit, Model};
use crate::engine::{Effort, EngineError};
use crate::model::{Budget, Stopped};

/// The release that `Cargo.toml` asks for.
pub(in crate::engine) const VERSION: &str = "varisat 0.2.2";

/// An incremental SAT solver that stops when its budget is spent. It cannot move between threads.
///
/// ```
/// use cluesat::cnf::{ClauseSink, Lit};
/// use cluesat::engine::sat::Varisat;
/// use cluesat::model::Budget;
///
/// let [a, b] = [1, 2].map(Lit::positive);
/// let mut solver = Varisat::new(&Budget::unlimited());
/// solver.add_clause(&[!a, b]);
/// assert!(solver.solve(&[a])?.is_some_and(|model| model.holds(b)));
/// assert!(solver.solve(&[a, !b])?.is_none());
/// assert_eq!(solver.core().len(), 2);
/// # Ok::<(), cluesat::model::Stopped>(())
/// ```
pub struct Varisat {
    solver: Solver<'static>,
    budget: Budget,
    lits: Vec<varisat::Lit>,
    proof_bytes: Rc<Cell<u64>>,
    proof_limit: Rc<Cell<u64>>,
}

struct Watchdog {
    budget: Budget,
    bytes: Rc<Cell<u64>>,
    limit: Rc<Cell<u64>>,
}

impl Write for Watchdog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.bytes.update(|total| total + bytes.len() as u64);
        if self.bytes.get() > self.limit.get() {
            return Err(io::Error::other(Stopped));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Varisat {
    /// A solver with no clause.
    pub fn new(budget: &Budget) -> Self {
        let (mut solver, proof_bytes) = (Solver::new(), Rc::default());
        let proof_limit = Rc::new(Cell::new(u64::MAX));
        let (bytes, limit) = (Rc::clone(&proof_bytes), Rc::clone(&proof_limit));
        let watchdog = Watchdog { budget: budget.clone(), bytes, limit };
        solver.write_proof(watchdog, ProofFormat::Varisat);
        Self { solver, budget: budget.clone(), lits: Vec::new(), proof_bytes, proof_limit }
    }

    /// A model of the clauses so far in which the assumptions hold, if there is one.
    ///
    /// # Errors
    /// If the budget runs out, now or at any time before.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, Stopped> {
        // A budget stays spent, so this also keeps us from a solver that was stopped or half loaded.
        self.budget.check()?;
        self.translate(assumptions);
        self.solver.assume(&self.lits);
        self.solver.solve().map_err(|_| Stopped)?;
        Ok(self.solver.model().map(|lits| lits.iter().map(from_varisat).collect()))
    }

    /// After a [`Self::solve`] with no model: assumptions that cannot all hold. It need not be minimal.
    pub fn core(&self) -> Vec<Lit> {
        self.solver.failed_core().unwrap_or_default().iter().map(from_varisat).collect()
    }

    /// [`Self::solve`] that also stops after about so many bytes of proof, which unlike time is
    /// repeatable. A solver that was stopped must be dropped.
    pub(crate) fn solve_within(
        &mut self,
        assumptions: &[Lit],
        effort: u64,
    ) -> Result<Option<Model>, Stopped> {
        self.proof_limit.set(self.proof_bytes.get().saturating_add(effort));
        let model = self.solve(assumptions);
        self.proof_limit.set(u64::MAX);
        model
    }

    /// The bytes of proof so far.
    pub(crate) fn effort(&self) -> u64 {
        self.proof_bytes.get()
    }

    /// Whether some assumptions cannot all hold. If so they are cut down, in their order, until each
    /// is needed for that.
    ///
    /// # Errors
    /// If the budget runs out. Assumptions that could not all hold still cannot.
    pub fn shrink_core(&mut self, assumptions: &mut Vec<Lit>) -> Result<bool, Stopped> {
        if !self.keep_core(assumptions)? {
            return Ok(false);
        }
        // One that is needed is in every later core, so the first `needed` stay in place.
        let mut needed = 0;
        while needed < assumptions.len() {
            let mut fewer = assumptions.clone();
            fewer.remove(needed);
            if self.keep_core(&mut fewer)? { *assumptions = fewer } else { needed += 1 }
        }
        Ok(true)
    }

    fn keep_core(&mut self, assumptions: &mut Vec<Lit>) -> Result<bool, Stopped> {
        let is_refuted = self.solve(assumptions)?.is_none();
        if is_refuted {
            let core = FxHashSet::from_iter(self.core());
            assumptions.retain(|lit| core.contains(lit));
        }
        Ok(is_refuted)
    }

    fn translate(&mut self, lits: &[Lit]) {
        self.lits.clear();
        self.lits
            .extend(lits.iter().map(|lit| varisat::Lit::from_dimacs(lit.to_dimacs() as isize)));
    }
}

fn from_varisat(lit: &varisat::Lit) -> Lit {
    let positive = Lit::positive(lit.index() as u32 + 1);
    if lit.is_positive() { positive } else { !positive }
}

impl fmt::Debug for Varisat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Varisat").field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl ClauseSink for Varisat {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.translate(clause);
        self.solver.add_clause(&self.lits);
    }

    fn is_closed(&self) -> bool {
        self.budget.is_spent()
    }
}

impl Backend for Varisat {
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, EngineError> {
        Ok(Self::solve(self, assumptions)?)
    }

    fn report(&mut self, effort: &mut Effort) {
        effort.add("proof_bytes", self.proof_bytes.take());
    }
}
