//! A puzzle as a setter's program states it, and what the readers of those programs share.

use std::fmt::Display;

use itertools::Itertools;
use serde_json::Value;

use crate::model::{BoxShape, Cell, Digit, DigitSet, Place, Places, Rules, RulesSpec, Variant};

/// The most characters in the packed part of a link.
const LINK_LENGTH: usize = 32 << 10;
/// The most characters that they may unpack to.
const UNPACKED_LENGTH: usize = 32 << 20;

/// A puzzle whose rules have not been checked yet.
pub struct Setting {
    pub rules: RulesSpec,
    /// The digits that each cell allows.
    pub allowed: Vec<DigitSet>,
    pub title: Option<String>,
    /// The text of each cell of the stated solution, if there is one.
    pub solution: Vec<String>,
}

impl Setting {
    /// An empty board. A size outside the limits is refused before anything of that size is built.
    pub(super) fn new(size: usize) -> Result<Self, String> {
        if !(Rules::MIN_SIZE..=Rules::MAX_SIZE).contains(&size) {
            Rules::classic(size).map_err(|cause| cause.to_string())?;
        }
        let allowed = vec![DigitSet::full(size); size * size];
        Ok(Self { rules: RulesSpec::of_size(size), allowed, title: None, solution: Vec::new() })
    }

    /// Each cell as a number or a dot, or if any allows several digits as a group such as `(1+12+)`.
    pub fn cells(&self) -> Vec<String> {
        let has_marks = self.allowed.iter().any(|digits| ![1, self.size()].contains(&digits.len()));
        let cell = |digits: &DigitSet| match digits.single() {
            _ if has_marks => {
                format!("({})", digits.iter().map(|digit| format!("{digit}+")).join(""))
            }
            given => given.map_or(".".into(), |digit| digit.to_string()),
        };
        self.allowed.iter().map(cell).collect()
    }

    pub(super) fn size(&self) -> usize {
        self.allowed.len().isqrt()
    }

    pub(super) fn place(&self, cell: usize) -> Place {
        Place::of(self.size(), Cell::new(cell))
    }

    /// Lets a cell hold only some digits.
    pub(super) fn allow(
        &mut self,
        place: Place,
        digits: impl IntoIterator<Item = impl Display>,
    ) -> Result<(), String> {
        let size = self.size();
        let digit = |text: String| {
            let digit = text.trim_matches('"').parse().ok().and_then(Digit::new);
            let cause = || format!("the clue {text} in {place} is not a number from 1 to {size}");
            digit.filter(|digit| digit.index() < size).ok_or_else(cause)
        };
        let digits: DigitSet =
            digits.into_iter().map(|text| digit(text.to_string())).try_collect()?;
        let cell = place.cell(size).ok_or_else(|| format!("{place} is off the board"))?;
        self.allowed[cell.index()] &= digits;
        Ok(())
    }

    /// Adds a named rule, given as a rules file has it.
    pub(super) fn add(&mut self, rule: Value) -> Result<(), String> {
        let name = rule["rule"].as_str().unwrap_or_default().to_owned();
        let rule = serde_json::from_value(rule).map_err(|cause| format!("in a {name}, {cause}"))?;
        self.rules.rules.push(rule);
        Ok(())
    }

    pub(super) fn add_region(&mut self, places: impl IntoIterator<Item = Place>) {
        let names = places.into_iter().map(|place| place.to_string()).collect_vec();
        self.rules.regions.extend((names.len() > 1).then_some(names));
    }

    /// Gives the board the boxes or pieces that are its cells with equal labels. If some cells are
    /// in none, or they are too small to hold every digit, they are regions of a Latin square.
    pub(super) fn set_pieces(&mut self, labels: &[Option<usize>]) {
        let (size, groups) = (self.size(), groups(labels));
        if groups.len() == size && groups.iter().all(|cells| cells.len() == size) {
            let RulesSpec { box_shape, jigsaw, variants, .. } =
                pieces(size, &labels.iter().flatten().collect_vec());
            (self.rules.box_shape, self.rules.jigsaw) = (box_shape, jigsaw);
            return self.rules.variants.extend(variants);
        }
        self.rules.variants.push(Variant::Latin);
        for cells in groups {
            self.add_region(self.places(cells).0);
        }
    }

    pub(super) fn places(&self, cells: impl IntoIterator<Item = usize>) -> Places {
        cells.into_iter().map(|cell| self.place(cell)).collect()
    }

    /// Makes regions of the rising diagonal, the falling one, or both.
    pub(super) fn set_diagonals(&mut self, rising: bool, falling: bool) {
        match (rising, falling) {
            (true, true) => self.rules.variants.push(Variant::X),
            (false, false) => {}
            _ => self.add_region(diagonal(self.size(), rising)),
        }
    }

    /// Makes the cells in the same place of each usual box differ, whatever the board's pieces are.
    pub(super) fn set_disjoint(&mut self) {
        let has_boxes =
            self.rules.jigsaw.is_empty() && !self.rules.variants.contains(&Variant::Latin);
        let size = self.size();
        let Some(shape) = BoxShape::squarest(size).filter(|_| !has_boxes) else {
            return self.rules.variants.push(Variant::Disjoint);
        };
        let within = |cell| Some(cell / size % shape.height * shape.width + cell % shape.width);
        for cells in groups(&(0..size * size).map(within).collect_vec()) {
            self.add_region(self.places(cells).0);
        }
    }
}

/// The cells of each label, in the order of their first cells.
pub fn groups(labels: &[Option<usize>]) -> Vec<Vec<usize>> {
    let labelled = labels.iter().enumerate().filter_map(|(cell, label)| Some(((*label)?, cell)));
    labelled.into_group_map().into_values().sorted().collect()
}

/// The number of the usual box that a cell is in, if a board of this size has boxes.
pub fn usual_box(size: usize, cell: usize) -> Option<usize> {
    let BoxShape { height, width } = BoxShape::squarest(size)?;
    Some(cell / size / height * height + cell % size / width)
}

pub fn diagonal(size: usize, is_rising: bool) -> Vec<Place> {
    (1..=size).map(|row| Place::new(row, if is_rising { size + 1 - row } else { row })).collect()
}

/// The windows of a Windoku, which are as large as the usual boxes and one cell apart.
pub fn windows(size: usize) -> Vec<Vec<Place>> {
    let Some(BoxShape { height, width }) = BoxShape::squarest(size) else { return Vec::new() };
    let starts = |side: usize| (2..=size - side).step_by(side + 1);
    let window = |(top, left)| {
        let places = (top..top + height).cartesian_product(left..left + width);
        places.map(|(row, column)| Place::new(row, column)).collect()
    };
    starts(height).cartesian_product(starts(width)).map(window).collect()
}

/// The rules whose boxes or pieces are the cells with equal labels.
pub fn pieces<T: PartialEq + Display>(size: usize, labels: &[T]) -> RulesSpec {
    let mut spec = RulesSpec::of_size(size);
    let is_shape = |&BoxShape { height, width }: &BoxShape| {
        let corner =
            |cell: usize| cell / size / height * height * size + cell % size / width * width;
        let corners = (0..labels.len()).filter(|&cell| corner(cell) == cell).collect_vec();
        labels.iter().enumerate().all(|(cell, label)| *label == labels[corner(cell)])
            && corners.iter().array_combinations().all(|[&a, &b]| labels[a] != labels[b])
    };
    let heights = (1..=size).filter(|&height| size.is_multiple_of(height));
    match heights.map(|height| BoxShape { height, width: size / height }).find(is_shape) {
        Some(shape) if shape.height == 1 || shape.width == 1 => spec.variants.push(Variant::Latin),
        Some(shape) => spec.box_shape = Some(shape),
        None => spec.jigsaw = labels.chunks(size).map(|row| row.iter().join(" ")).collect(),
    }
    spec
}

/// The message for a rule that is not known.
pub fn unsupported(rule: &str) -> String {
    format!("the rule {rule} is not supported, and leaving it out would change the answer")
}

/// A part of a link without its `%` escapes.
pub fn unescaped(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &part.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", part.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

/// The JSON that lz-string has packed into a link, in either of its alphabets.
pub fn unpacked(packed: &str) -> Result<String, String> {
    let packed = packed.split(['&', '#', '"']).next().unwrap_or_default();
    if packed.len() > LINK_LENGTH {
        return Err(format!(
            "the link is over the limit on link length, {} KiB",
            LINK_LENGTH >> 10
        ));
    }
    // The library reads one symbol ahead, so it needs padding even where base64 has none.
    let packed = unescaped(packed).replace(' ', "+").replace('-', "/") + "=";
    match lz_str::decompress_from_base64(&packed).filter(|units| !units.is_empty()) {
        Some(units) if units.len() > UNPACKED_LENGTH => Err(too_large()),
        Some(units) => Ok(String::from_utf16_lossy(&units)),
        None => Err("the link is damaged or cut off".into()),
    }
}

/// A setter's JSON, parsed.
pub fn parsed<T: serde::de::DeserializeOwned>(json: &str, program: &str) -> Result<T, String> {
    // Parsed values take far more memory than their text.
    if json.matches(['{', '[', ',']).count() > 64 * Rules::MAX_SIZE.pow(2) {
        return Err(too_large());
    }
    if let Some(key) = repeated_key(json) {
        return Err(format!("in the {program} data, the key {key:?} is repeated; join its values"));
    }
    let parsed = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json));
    parsed.map_err(|error| {
        let cause = error.to_string();
        format!("in the {program} data, {}", cause.split(" at line ").next().unwrap_or_default())
    })
}

/// A key that an object has twice. Parsing keeps only the last, and so loses a colon.
fn repeated_key(json: &str) -> Option<&str> {
    fn keys(json: &str) -> impl Iterator<Item = &str> {
        json.split(':').filter_map(|part| part.trim_end().strip_suffix('"')?.rsplit('"').next())
    }
    let kept = serde_json::from_str::<Value>(json).ok()?.to_string();
    (kept.matches(':').count() < json.matches(':').count()).then(|| {
        let (before, after) = (keys(json).counts(), keys(&kept).counts());
        let lost = keys(json).filter(|key| before.get(key) > after.get(key));
        lost.min_by_key(|key| after.get(key).copied().unwrap_or(usize::MAX)).unwrap_or_default()
    })
}

fn too_large() -> String {
    "the puzzle is over the limit on unpacked record size".into()
}

/// Refuses a puzzle whose prose or drawings may stand for a rule, unless those are `skipped`.
pub fn check_unread(has_prose: bool, has_drawings: bool, skipped: &[String]) -> Result<(), String> {
    let parts = [
        (has_prose, "ruleset", "the ruleset is prose that says more than the usual rules"),
        (has_drawings, "drawings", "shading or drawings may stand for a rule"),
    ];
    let unread = parts.iter().filter(|(has, name, _)| *has && !is_skipped(name, skipped));
    let (names, causes): (Vec<_>, Vec<_>) = unread.map(|&(_, name, cause)| (name, cause)).unzip();
    if names.is_empty() {
        return Ok(());
    }
    let (causes, names) = (causes.join(", and "), names.join(","));
    Err(format!("{causes}; --skip-fields {names} answers under the rules that were found"))
}

pub fn is_skipped(name: &str, skipped: &[String]) -> bool {
    skipped.iter().any(|skipped| skipped.trim().eq_ignore_ascii_case(name))
}
