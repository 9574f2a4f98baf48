//! The few shapes of SVG that pictures are made of.

use itertools::Itertools;
use quick_xml::escape::escape;

use crate::model::Place;

/// The side of a cell.
pub const CELL: usize = 48;
pub const SIDE: f32 = CELL as f32;
pub const INK: &str = "#111";
pub const PAPER: &str = "#fff";

pub const TINTS: [&str; 6] = ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2"];

pub type Point = (f32, f32);

/// The middle of a cell, or of a place in the margin.
pub fn centre(place: Place) -> Point {
    ((place.column as f32 - 0.5) * SIDE, (place.row as f32 - 0.5) * SIDE)
}

/// The point amid some places: the edge of two cells, or the corner of four.
pub fn amid(places: &[Place]) -> Point {
    let (x, y) =
        places.iter().map(|&place| centre(place)).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    (x / places.len() as f32, y / places.len() as f32)
}

/// A point at a distance from another in the direction of a third, turned by an angle.
pub fn toward(from: Point, to: Point, distance: f32, turn: f32) -> Point {
    let angle = (to.1 - from.1).atan2(to.0 - from.0) + turn;
    (from.0 + distance * angle.cos(), from.1 + distance * angle.sin())
}

#[derive(Default)]
pub struct Canvas(Vec<String>);

impl Canvas {
    pub fn push(&mut self, element: String) {
        self.0.push(element);
    }

    pub fn finish(self) -> String {
        self.0.join("\n") + "\n"
    }

    pub fn title(&mut self, words: &str) {
        self.push(format!("<title>{}</title>", escape(words)));
    }

    /// Words around a point.
    pub fn text(&mut self, (x, y): Point, size: f32, ink: &str, words: &str) {
        let (y, words) = (y + size * 0.36, escape(words));
        self.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{ink}">{words}</text>"#
        ));
    }

    /// Small words on a patch of paper, so that no line runs through them.
    pub fn tag(&mut self, (x, y): Point, words: &str) {
        let width = 6.5 * words.chars().count() as f32 + 2.0;
        self.rectangle((x + width / 2.0, y + 6.0), (width, 11.0), PAPER, 1.0);
        self.text((x + width / 2.0, y + 6.0), 11.0, INK, words);
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, fill: &str, opacity: f32) {
        let (x, y) = (x - width / 2.0, y - height / 2.0);
        self.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width}" height="{height}" fill="{fill}" fill-opacity="{opacity}"/>"#
        ));
    }

    pub fn circle(&mut self, (x, y): Point, radius: f32, fill: &str, outline: &str) {
        self.push(format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" stroke="{outline}" stroke-width="1.5"/>"#
        ));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, ink: &str, width: f32) {
        let path = points.into_iter().map(|(x, y)| format!("{x:.1} {y:.1}")).join("L");
        self.stroke(
            &format!("M{path}"),
            ink,
            width,
            r#"stroke-linecap="round" stroke-linejoin="round""#,
        );
    }

    /// The two strokes of an arrow's head at `tip`, for a shaft that comes from `tail`.
    pub fn head(&mut self, tail: Point, tip: Point, length: f32, ink: &str, width: f32) {
        self.line(
            [toward(tip, tail, length, 0.7), tip, toward(tip, tail, length, -0.7)],
            ink,
            width,
        );
    }

    pub fn stroke(&mut self, path: &str, ink: &str, width: f32, style: &str) {
        self.push(format!(
            r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width}" {style}/>"#
        ));
    }
}
