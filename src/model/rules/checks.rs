//! Whether a description makes rules: its size, its boxes and the regions that it lists.

use itertools::Itertools;

use crate::model::cell::{cell_name, cell_named};
use crate::model::{BoxShape, Cell, Rules, RulesError, RulesSpec, Variant};

pub(super) fn checked_size(spec: &RulesSpec) -> Result<usize, RulesError> {
    if let Some(version) =
        spec.version.filter(|version| !(1..=RulesSpec::VERSION).contains(version))
    {
        return Err(RulesError(format!(
            "the rules have format version {version}; this release reads up to version {}",
            RulesSpec::VERSION
        )));
    }
    match spec.implied_size() {
        None => Err(RulesError("the rules do not state a size".into())),
        Some(size @ Rules::MIN_SIZE..=Rules::MAX_SIZE) => Ok(size),
        Some(size) => Err(RulesError(format!(
            "size {size} is outside the limits on board size, {} to {}",
            Rules::MIN_SIZE,
            Rules::MAX_SIZE
        ))),
    }
}

pub(super) fn checked_boxes(spec: &RulesSpec, size: usize) -> Result<Option<BoxShape>, RulesError> {
    let boxless = spec.variants.contains(&Variant::Latin) || !spec.jigsaw.is_empty();
    let fault = match spec.box_shape {
        None if boxless => return Ok(None),
        Some(shape) if boxless => {
            format!("latin and jigsaw rules have no boxes, so the box shape {shape} cannot apply")
        }
        Some(shape) if shape.height < 2 || shape.width < 2 => {
            format!("a box needs at least two rows and two columns, not {shape}")
        }
        Some(shape) if shape.size() != size => {
            format!("boxes of {shape} do not fit a board of size {size}")
        }
        stated => match stated.or(BoxShape::squarest(size)) {
            None => format!("size {size} has no box shape; use the latin variant or jigsaw rules"),
            shape => return Ok(shape),
        },
    };
    Err(RulesError(fault))
}

/// The listed regions with their cells in order, each once.
pub(super) fn checked_regions(spec: &RulesSpec, size: usize) -> Result<Vec<Vec<Cell>>, RulesError> {
    if spec.regions.len() > Rules::MAX_LISTED_REGIONS {
        return Err(RulesError(format!(
            "{} regions are over the limit on region count, {}",
            spec.regions.len(),
            Rules::MAX_LISTED_REGIONS
        )));
    }
    let checked = |(index, names): (usize, &Vec<String>)| {
        let fault = |cause: String| RulesError(format!("region {} {cause}", index + 1));
        if !(2..=size).contains(&names.len()) {
            return Err(fault(format!("has {} cells; a region has 2 to {size}", names.len())));
        }
        let named = |name: &String| {
            cell_named(size, name).ok_or_else(|| {
                fault(format!("names {name:?}, which is not a cell from r1c1 to r{size}c{size}"))
            })
        };
        let mut cells: Vec<Cell> = names.iter().map(named).try_collect()?;
        cells.sort_unstable();
        if let Some(&cell) = cells.iter().duplicates().next() {
            return Err(fault(format!("names {} twice", cell_name(size, cell))));
        }
        Ok(cells)
    };
    spec.regions
        .iter()
        .enumerate()
        .map(checked)
        .process_results(|regions| regions.unique().collect())
}
