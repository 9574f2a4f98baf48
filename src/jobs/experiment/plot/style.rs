//! Series differ in lightness and in their marks, so that they can be told apart in grey.

use plotters::prelude::*;

/// The most series in a panel.
pub const COUNT: usize = 6;

/// From dark to light, in even steps.
const COLOURS: [RGBColor; COUNT] = [
    RGBColor(0, 0, 0),
    RGBColor(24, 44, 132),
    RGBColor(205, 60, 55),
    RGBColor(36, 162, 124),
    RGBColor(243, 164, 52),
    RGBColor(160, 218, 246),
];

/// Outlines around (0, 0), in pixels: square, triangle up, diamond, triangle down, plus, hourglass.
const MARKS: [&[(i32, i32)]; COUNT] = [
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
    &[
        (-2, -5),
        (2, -5),
        (2, -2),
        (5, -2),
        (5, 2),
        (2, 2),
        (2, 5),
        (-2, 5),
        (-2, 2),
        (-5, 2),
        (-5, -2),
        (-2, -2),
    ],
    &[(-5, -5), (5, -5), (-5, 5), (5, 5)],
];

#[derive(Clone, Copy)]
pub struct Style {
    colour: RGBColor,
    mark: &'static [(i32, i32)],
}

impl Style {
    /// The style of one of `count` series. The fewer they are, the further apart their colours lie.
    pub fn of(index: usize, count: usize) -> Self {
        let shade = index * (COUNT - 1).min(2 * count) / (count - 1).max(1);
        Self { colour: COLOURS[shade], mark: MARKS[index] }
    }

    pub fn line(self) -> ShapeStyle {
        self.colour.stroke_width(2)
    }

    /// The mark around a pixel.
    pub fn mark(self, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
        let corners: Vec<_> = self.mark.iter().map(|&(dx, dy)| (x + dx, y + dy)).collect();
        Polygon::new(corners, self.colour.filled())
    }
}
