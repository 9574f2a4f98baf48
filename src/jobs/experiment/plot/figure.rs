//! Draws panels that share their axes, each with its legend in a margin of its own.

use std::error::Error;
use std::ops::Range;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::style::{self, Style};

const FONT: &str = "sans-serif";
const CHART: (u32, u32) = (470, 380);
const TITLE_HEIGHT: u32 = 40;
/// A generous width of one character of the legend and of the title.
const CHARACTER: (u32, u32) = (8, 10);
const MARKS_PER_CURVE: usize = 10;
const GUIDE: RGBColor = RGBColor(130, 130, 130);

pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

pub struct Panel {
    title: String,
    series: Vec<Series>,
}

impl Panel {
    /// As many panels as it takes to give each series a style of its own.
    pub fn split(title: &str, series: impl Iterator<Item = Series>) -> Vec<Self> {
        let panel =
            |series: itertools::Chunk<_>| Self { title: title.into(), series: series.collect() };
        series.chunks(style::COUNT).into_iter().map(panel).collect()
    }
}

pub enum Scale {
    /// For curves.
    Linear(f64, f64),
    /// For loose points, with the diagonal.
    SameAsY,
}

/// Its y axis is always a time, on a logarithmic scale.
pub struct Figure {
    pub title: String,
    pub x: (String, Scale),
    pub y: String,
    pub panels: Vec<Panel>,
    /// Drawn as a line if the times come near it.
    pub timeout: f64,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

impl Figure {
    /// The SVG.
    pub fn draw(&self) -> Result<String, String> {
        let mut svg = String::new();
        self.draw_into(&mut svg).map_err(|cause| format!("a plot could not be drawn: {cause}"))?;
        Ok(svg)
    }

    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    fn draw_into(&self, svg: &mut String) -> Drawn {
        let longest =
            self.series().map(|series| series.name.len()).fold("timeout".len(), usize::max);
        let legend = 55 + CHARACTER.0 * longest as u32;
        let columns = self.panels.len().clamp(1, 2);
        let rows = self.panels.len().div_ceil(columns).max(1);
        let title_width = CHARACTER.1 * self.title.chars().count() as u32;
        let width = ((CHART.0 + legend) * columns as u32).max(title_width);
        let size = (width, TITLE_HEIGHT + CHART.1 * rows as u32);
        let root = SVGBackend::with_string(svg, size).into_drawing_area();
        root.fill(&WHITE)?;
        let (top, rest) = root.split_vertically(TITLE_HEIGHT);
        top.draw(&Text::new(self.title.as_str(), (16, 14), (FONT, 21)))?;
        let times = self.time_range();
        for (panel, area) in self.panels.iter().zip(rest.split_evenly((rows, columns))) {
            let (chart, margin) = area.split_horizontally(area.dim_in_pixel().0 - legend);
            match self.x.1 {
                Scale::Linear(low, high) => {
                    self.draw_chart(&chart, panel, low..high + (high - low) / 50.0, &times)?;
                }
                Scale::SameAsY => {
                    self.draw_chart(&chart, panel, times.clone().log_scale(), &times)?
                }
            }
            self.draw_legend(&margin, panel, &times)?;
        }
        Ok(root.present()?)
    }

    /// From just under a power of ten to a little past the longest time, and at least a decade.
    fn time_range(&self) -> Range<f64> {
        let has_two = matches!(self.x.1, Scale::SameAsY);
        let points = self.series().flat_map(|series| &series.points);
        let times = points.flat_map(|&(x, y)| [y].into_iter().chain(has_two.then_some(x)));
        let (low, high) = times.minmax().into_option().unwrap_or((self.timeout, self.timeout));
        let low = 10_f64.powf(low.log10().floor());
        0.9 * low..(1.6 * high).max(11.0 * low)
    }

    fn draw_chart<X>(&self, area: &Area, panel: &Panel, x: X, times: &Range<f64>) -> Drawn
    where
        X: AsRangedCoord<Value = f64>,
        X::CoordDescType: ValueFormatter<f64>,
    {
        let is_scatter = matches!(self.x.1, Scale::SameAsY);
        let mut chart = ChartBuilder::on(area)
            .caption(&panel.title, (FONT, 18))
            .margin(10)
            .x_label_area_size(48)
            .y_label_area_size(80)
            .build_cartesian_2d(x, times.clone().log_scale())?;
        chart
            .configure_mesh()
            .x_desc(&self.x.0)
            .y_desc(&self.y)
            .x_labels(8)
            .y_labels(8)
            .x_label_formatter(&|&x| {
                if is_scatter || x.fract() == 0.0 { number(&x) } else { String::new() }
            })
            .y_label_formatter(&number)
            .label_style((FONT, 15))
            .axis_desc_style((FONT, 16))
            .bold_line_style(BLACK.mix(0.12))
            .light_line_style(TRANSPARENT)
            .max_light_lines(0)
            .draw()?;

        let across = chart.x_range();
        if is_scatter {
            let diagonal = [(times.start, times.start), (times.end, times.end)];
            chart.draw_series(LineSeries::new(diagonal, GUIDE))?;
        }
        if times.contains(&self.timeout) {
            let level = [(across.start, self.timeout), (across.end, self.timeout)];
            let upright = [(self.timeout, times.start), (self.timeout, times.end)];
            for line in [level].into_iter().chain(is_scatter.then_some(upright)) {
                chart.draw_series(DashedLineSeries::new(line, 6, 4, GUIDE.into()))?;
            }
        }
        for (index, Series { points, .. }) in panel.series.iter().enumerate() {
            let style = Style::of(index, panel.series.len());
            let mut step = 1;
            if !is_scatter {
                chart.draw_series(LineSeries::new(points.iter().copied(), style.line()))?;
                step = (points.len() / MARKS_PER_CURVE).max(1);
            }
            let marked = points.iter().rev().step_by(step);
            chart.draw_series(marked.map(|&point| EmptyElement::at(point) + style.mark((0, 0))))?;
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area, panel: &Panel, times: &Range<f64>) -> Drawn {
        let height = |index: usize| 50 + 24 * index as i32;
        let label = |text: &str, y: i32| area.draw(&Text::new(text, (40, y - 6), (FONT, 16)));
        for (index, series) in panel.series.iter().enumerate() {
            let (style, y) = (Style::of(index, panel.series.len()), height(index));
            if matches!(self.x.1, Scale::Linear(..)) {
                area.draw(&PathElement::new([(4, y), (34, y)], style.line()))?;
            }
            area.draw(&style.mark((19, y)))?;
            label(&series.name, y)?;
        }
        if times.contains(&self.timeout) {
            let y = height(panel.series.len());
            for x in [4, 14, 24] {
                area.draw(&PathElement::new([(x, y), (x + 6, y)], GUIDE))?;
            }
            label("timeout", y)?;
        }
        Ok(())
    }
}

/// A tick's label, without the noise of binary fractions.
fn number(value: &f64) -> String {
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
