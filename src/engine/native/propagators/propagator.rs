//! What the learning solver asks of a constraint.

/// A constraint on some cells, whose domains it is given as sets of bits. None is empty.
///
/// One method gives every reason. That a cell cannot hold a digit is explained by putting the digit
/// in the cell and widening the other domains: what they still lack is the reason.
pub(in crate::engine::native) trait Propagator<W> {
    /// Takes out digits that are part of no allowed tuple, until a second call would take no more.
    /// False if it finds that there is no such tuple, as it must when each domain is one digit.
    fn narrow(&mut self, domains: &mut [W]) -> bool;

    /// Given domains with no allowed tuple, adds digits of `widest` so long as there is still none.
    fn widen(&mut self, domains: &mut [W], widest: &[W]);
}
