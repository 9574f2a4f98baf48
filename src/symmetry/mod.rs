//! Symmetry groups and canonical forms.
//!
//! A symmetry is a cell permutation and a relabelling of digits that together map the regions onto
//! themselves, and the constraints too. Under regions alone, any relabelling will do.
//! A board's canonical form is the least of its images, read row by row
//! with blank lowest (row-minlex). Finding it never lists the group element by element.
//!
//! ```
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::symmetry::Group;
//!
//! let (rules, budget) = (Rules::classic(4)?, Budget::unlimited());
//! let group = Group::of(&rules);
//! let one = Puzzle::parse(&rules, "3.....4.........")?;
//! let other = Puzzle::parse(&rules, "1........2......")?;
//! assert_eq!(group.form(&one, &budget)?.to_string(), "...........1.2..");
//! assert_eq!(group.form(&one, &budget)?, group.form(&other, &budget)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;
mod count;
mod descent;
mod diagram;
mod group;
mod lines;
mod map;
mod packed;
mod reading;
mod refine;
mod relabellings;
mod seen;
mod structure;
#[cfg(test)]
mod tests;

pub use count::Count;
pub(crate) use group::Subgroup;
pub use group::{AutomorphismError, Canonical, Group, Groups};
pub use map::Symmetry;
pub use seen::SeenForms;

/// A permutation of points, as the image of each.
type Permutation = Vec<u16>;

fn identity(points: usize) -> Permutation {
    (0..points).map(|point| point as u16).collect()
}

/// The permutation that applies `inner`, then `outer`.
fn compose(outer: &[u16], inner: &[u16]) -> Permutation {
    inner.iter().map(|&point| outer[usize::from(point)]).collect()
}

fn invert(permutation: &[u16]) -> Permutation {
    let mut inverse = vec![0; permutation.len()];
    for (point, &image) in permutation.iter().enumerate() {
        inverse[usize::from(image)] = point as u16;
    }
    inverse
}

/// The points that the generators can take `start` to, `start` first.
fn orbit<'a>(start: u16, generators: impl Iterator<Item = &'a Permutation> + Clone) -> Vec<u16> {
    let mut points = vec![start];
    let mut seen = vec![false; generators.clone().next().map_or(0, Vec::len)];
    let mut done = 0;
    while let Some(&point) = points.get(done) {
        for generator in generators.clone() {
            let image = generator[usize::from(point)];
            if image != start && !std::mem::replace(&mut seen[usize::from(image)], true) {
                points.push(image);
            }
        }
        done += 1;
    }
    points
}
