//! What the plots of an experiment show.

mod figure;
mod style;

use std::collections::HashMap;

use itertools::Itertools;

use super::figures::VIRTUAL_BEST;
use super::plan::Plan;
use super::{Figures, Report, Run};
use figure::{Figure, Panel, Scale, Series};

/// Each plot's file name and SVG.
pub fn all(plan: &Plan, report: &Report, runs: &[Run]) -> Result<Vec<(String, String)>, String> {
    let rows = report.table_rows().filter(|row| !row.disqualified).collect_vec();
    let is_out =
        |label| report.rows.iter().any(|row| row.disqualified && row.configuration == label);
    let standing = plan.configurations.iter().filter(|each| !is_out(each.label()));
    let mut curves = standing.map(|each| each.choices.clone()).collect_vec();
    if !report.virtual_best.is_empty() && curves.len() < style::COUNT {
        curves.push(vec![VIRTUAL_BEST.into()]);
    }
    if report.rows.is_empty() {
        return Ok(Vec::new());
    }
    let plots = Plots { plan, rows, curves, is_complete: report.complete };
    let mut figures = Vec::new();
    let groups =
        plan.sets.iter().map(|set| set.series.as_ref().map_or(&set.name, |(name, _)| name));
    for name in groups.unique() {
        figures.push((format!("cactus-{name}.svg"), plots.cactus(name)));
    }
    for (index, pair) in plots.pairs().iter().enumerate() {
        figures.push((format!("scatter-{}.svg", index + 1), plots.scatter(pair, runs)));
    }
    figures.extend(plots.shares().map(|figure| ("given.svg".into(), figure)));
    figures.into_iter().map(|(name, figure)| Ok((name, figure.draw()?))).collect()
}

struct Plots<'a> {
    plan: &'a Plan<'a>,
    rows: Vec<&'a Figures>,
    /// The choices of each configuration that has earned a place, and the virtual best if there is room.
    curves: Vec<Vec<String>>,
    is_complete: bool,
}

impl Plots<'_> {
    fn title(&self, subject: &str) -> String {
        let title = &self.plan.spec.title;
        let subject = format!("{subject}{}", if self.is_complete { "" } else { " (not complete)" });
        if title.is_empty() { subject } else { format!("{title}: {subject}") }
    }

    /// The name of the series that a set belongs to, or else its own.
    fn group_of<'a>(&'a self, name: &'a str) -> &'a str {
        let set = self.plan.sets.iter().find(|set| set.name == name);
        set.and_then(|set| set.series.as_ref()).map_or(name, |(name, _)| name)
    }

    /// A curve for each configuration. If one panel cannot hold them all, those that differ only
    /// in their last choice share one.
    fn panels(&self, prefix: &str, points: impl Fn(&str) -> Vec<(f64, f64)>) -> Vec<Panel> {
        let configurations = &self.curves;
        let place = |choices: &[String]| match choices.split_last() {
            Some((last, rest)) if configurations.len() > style::COUNT => {
                (rest.join("/"), last.clone())
            }
            _ => (String::new(), choices.join("/")),
        };
        let mut panels = Vec::new();
        for shared in configurations.iter().map(|c| place(c).0).unique() {
            let members = configurations.iter().filter(|c| place(c).0 == shared);
            let series = members.map(|c| {
                let (name, points) = (place(c).1, points(&c.join("/")));
                Series { name: if points.is_empty() { name + " (none)" } else { name }, points }
            });
            panels.extend(Panel::split(format!("{prefix} {shared}").trim(), series));
        }
        panels
    }

    /// How many runs each configuration solves within each time.
    fn cactus(&self, group: &str) -> Figure {
        let rows = self.rows.iter().filter(|row| self.group_of(&row.set) == group);
        let rows = rows.into_group_map_by(|row| row.configuration.as_str());
        let runs =
            rows.values().map(|rows| rows.iter().map(|row| row.runs).sum()).fold(1, usize::max);
        let curve = |label: &str| {
            let times = rows.get(label).into_iter().flatten().flat_map(|row| &row.times);
            (1..).map(f64::from).zip(times.copied().sorted_by(f64::total_cmp)).collect()
        };
        Figure {
            title: self.title(group),
            x: (format!("runs solved, of {runs}"), Scale::Linear(0.0, runs as f64)),
            y: "CPU time of a run (s)".into(),
            panels: self.panels("", curve),
            timeout: self.plan.spec.timeout,
        }
    }

    /// The spec's pairs, or else the first configuration and the best of the others.
    fn pairs(&self) -> Vec<[String; 2]> {
        let labels = self.curves.iter().map(|choices| choices.join("/"));
        let mut labels = labels.filter(|label| label != VIRTUAL_BEST);
        if !self.plan.spec.scatter.is_empty() {
            let stands = |pair: &&[String; 2]| pair.iter().all(|one| labels.clone().contains(one));
            return self.plan.spec.scatter.iter().filter(stands).cloned().collect();
        }
        let score = |label: &String| {
            let rows = self.rows.iter().filter(|row| row.configuration == *label);
            rows.map(|row| row.par2.unwrap_or(f64::INFINITY) * row.runs as f64).sum::<f64>()
        };
        let first = labels.next();
        let best = labels.min_by(|a, b| score(a).total_cmp(&score(b)));
        first.zip(best).map(<[String; 2]>::from).into_iter().collect()
    }

    /// Two configurations' times on the same puzzles. A run with no answer lies at the timeout.
    fn scatter(&self, [across, up]: &[String; 2], records: &[Run]) -> Figure {
        let timeout = self.plan.spec.timeout;
        let times = |label: &String| -> HashMap<_, _> {
            let runs = records.iter().filter(|run| run.key.configuration == *label);
            let time = |run: &Run| run.solved_in().unwrap_or(timeout);
            runs.map(|run| ((&run.key.set, run.key.puzzle, run.key.repeat), time(run))).collect()
        };
        let (xs, ys) = (times(across), times(up));
        let series = |group: &str| {
            let runs = xs.iter().filter(|((set, ..), _)| self.group_of(set) == group);
            let points = runs
                .sorted_by_key(|&(key, _)| key)
                .filter_map(|(key, &x)| Some((x, *ys.get(key)?)));
            Series { name: group.into(), points: points.collect() }
        };
        let groups = self.plan.sets.iter().map(|set| self.group_of(&set.name)).unique();
        Figure {
            title: self.title("run by run"),
            x: (format!("CPU time of {across} (s)"), Scale::SameAsY),
            y: format!("CPU time of {up} (s)"),
            panels: Panel::split("", groups.map(series)),
            timeout,
        }
    }

    /// The median time against the share of cells given, if any sets are a series.
    fn shares(&self) -> Option<Figure> {
        let timeout = self.plan.spec.timeout;
        let sets = self.plan.sets.iter().filter_map(|set| Some((set, set.series.as_ref()?)));
        let sets = sets.sorted_by(|a, b| a.1.1.total_cmp(&b.1.1)).collect_vec();
        let (low, high) = (sets.first()?.1.1, sets.last()?.1.1);
        let mut panels = Vec::new();
        for name in self.plan.sets.iter().filter_map(|set| Some(&set.series.as_ref()?.0)).unique() {
            panels.extend(self.panels(name, |label| {
                let members = sets.iter().filter(|(_, (series, _))| series == name);
                let points = members.filter_map(|(set, (_, share))| {
                    let mut rows = self.rows.iter();
                    let row = rows.find(|row| row.set == set.name && row.configuration == label)?;
                    Some((100.0 * share, row.median.unwrap_or(timeout)))
                });
                points.collect()
            }));
        }
        Some(Figure {
            title: self.title("median time"),
            x: ("cells given (%)".into(), Scale::Linear(100.0 * low, 100.0 * high)),
            y: "median CPU time (s)".into(),
            panels,
            timeout,
        })
    }
}
