//! Named rules, in the shapes and colours that setters use.

use itertools::Itertools;

use super::canvas::{Canvas, INK, PAPER, Point, SIDE, TINTS, amid, centre, toward};
use crate::model::{Place, Rule, Rules, rule};

const GREY: &str = "#c8c8c8";
const SHAFT: &str = "#8a8a8a";

/// Its name for a caption, with any number that its drawing does not show.
pub fn kind(rule: &Rule) -> String {
    let number = match rule {
        Rule::Whisper(rule::Whisper { difference, .. })
        | Rule::Lockout(rule::Lockout { difference, .. }) => *difference,
        Rule::Modular(line) => Some(line.modulus),
        _ => None,
    };
    number.map_or(rule.name().into(), |number| format!("{} {number}", rule.name()))
}

/// Draws lines and shading, over which the board's own lines go.
pub fn draw_under(rule: &Rule, rules: &Rules, canvas: &mut Canvas) {
    let places = rule.places();
    let points = places.iter().map(|&place| centre(place)).collect_vec();
    let ends = points.first().into_iter().chain(points.last()).copied();
    let shade = |canvas: &mut Canvas, places: &[Place], colour| {
        places.iter().for_each(|&place| canvas.rectangle(centre(place), (SIDE, SIDE), colour, 0.3));
    };
    let band = |canvas: &mut Canvas, colour| canvas.line(points.iter().copied(), colour, 12.0);
    match rule {
        Rule::Thermometer(_) | Rule::SlowThermometer(_) => {
            let colour = if matches!(rule, Rule::Thermometer(_)) { GREY } else { "#a9c4f5" };
            canvas.line(points.iter().copied(), colour, 14.0);
            ends.take(1).for_each(|bulb| canvas.circle(bulb, 18.0, colour, colour));
        }
        Rule::Arrow(arrow) => draw_arrow(&arrow.bulb, &arrow.cells, canvas),
        Rule::Between(_) | Rule::DoubleArrow(_) => {
            canvas.line(points.iter().copied(), SHAFT, 2.5);
            let fill = if matches!(rule, Rule::Between(_)) { "#e6e6e6" } else { PAPER };
            ends.for_each(|end| canvas.circle(end, 19.0, fill, SHAFT));
        }
        Rule::Lockout(_) => {
            canvas.line(points.iter().copied(), "#8fa8e8", 5.0);
            for (x, y) in ends {
                let path = format!("M{x} {}l21 21l-21 21l-21 -21z", y - 21.0);
                canvas.push(format!(
                    r##"<path d="{path}" fill="#e8eefc" stroke="#4a69bd" stroke-width="1.5"/>"##
                ));
            }
        }
        Rule::Palindrome(_) => band(canvas, GREY),
        Rule::Renban(_) => band(canvas, "#f0a8f0"),
        Rule::Nabner(_) => band(canvas, "#e0d878"),
        Rule::Whisper(_) => band(canvas, "#8fe88f"),
        Rule::Entropic(_) => band(canvas, "#ffccaa"),
        Rule::Modular(_) => band(canvas, "#7fd6c8"),
        Rule::RegionSum(_) => band(canvas, "#8fdcff"),
        Rule::Zipper(_) => {
            band(canvas, "#cdb1ec");
            canvas.circle(
                amid(&places[(places.len() - 1) / 2..=places.len() / 2]),
                11.0,
                "#cdb1ec",
                "#cdb1ec",
            );
        }
        Rule::SumLine(line) => {
            canvas.line(
                points.iter().chain(points.first().filter(|_| line.closed)).copied(),
                "#b9c0c8",
                7.0,
            );
        }
        Rule::Lunchbox(_) => band(canvas, "#f3d9a4"),
        // These have no usual look, so their cells are only joined in order.
        Rule::Table(_) | Rule::Automaton(_) => {
            canvas.line(points.iter().copied(), "#d9a0a0", 2.5);
            points.iter().for_each(|&point| canvas.circle(point, 4.0, "#d9a0a0", "#d9a0a0"));
        }
        Rule::Odd(_) => points.iter().for_each(|&point| canvas.circle(point, 18.0, GREY, GREY)),
        Rule::Even(_) => {
            points.iter().for_each(|&point| canvas.rectangle(point, (36.0, 36.0), GREY, 1.0))
        }
        Rule::Minimum(_) | Rule::Maximum(_) => {
            shade(canvas, &places, "#888");
            places.iter().for_each(|&place| draw_chevrons(place, rule, rules, canvas));
        }
        Rule::Clone(clone) => {
            shade(canvas, &[&clone.cells[..], &clone.copy].concat(), tint(clone.cells[0]))
        }
        Rule::SameValues(_) => shade(canvas, &places, tint(places[0])),
        Rule::RowIndexer(_) => shade(canvas, &places, "#3a8fd0"),
        Rule::ColumnIndexer(_) => shade(canvas, &places, "#e04040"),
        Rule::BoxIndexer(_) => shade(canvas, &places, "#30a050"),
        _ => {}
    }
}

/// Draws cages, marks on edges and corners, and the clues outside.
pub fn draw_over(rule: &Rule, symbols: &[String], canvas: &mut Canvas) {
    let (places, size) = (rule.places(), symbols.len());
    let spelled = |digits: &[u8]| {
        digits.iter().map(|&digit| &symbols[usize::from(digit) - 1]).join(if size > 35 {
            " "
        } else {
            ""
        })
    };
    let middle = amid(&places);
    let tag = |canvas: &mut Canvas, place: Place, words: &str| {
        let (x, y) = centre(place);
        canvas.tag((x - SIDE / 2.0 + 2.0, y - SIDE / 2.0 + 2.0), words);
    };
    let cage = |canvas: &mut Canvas, dashes, words: Option<String>| {
        canvas.stroke(&outline(&places), INK, 1.0, &format!(r#"stroke-dasharray="{dashes}""#));
        places
            .iter()
            .min()
            .zip(words)
            .into_iter()
            .for_each(|(&first, words)| tag(canvas, first, &words));
    };
    let dot = |canvas: &mut Canvas, fill, ink, value: Option<i64>| {
        canvas.circle(middle, if value.is_some() { 7.5 } else { 5.5 }, fill, INK);
        value.inspect(|value| canvas.text(middle, 11.0, ink, &value.to_string()));
    };
    let outside =
        |canvas: &mut Canvas, number: i64| canvas.text(middle, 20.0, INK, &number.to_string());
    match rule {
        Rule::Cage(it) => cage(canvas, "4 3", it.sum.map(|sum| sum.to_string())),
        Rule::Sum(it) if it.coefficients.iter().all(|&factor| factor == 1) => {
            cage(canvas, "1 3", Some(format!("Σ{}", it.sum)))
        }
        Rule::Sum(it) => {
            cage(canvas, "1 3", None);
            let factors = places.iter().zip(&it.coefficients).enumerate();
            let total = |index| if index == 0 { format!("Σ{} ", it.sum) } else { String::new() };
            factors.for_each(|(index, (&place, factor))| {
                tag(canvas, place, &format!("{}×{factor}", total(index)))
            });
        }
        Rule::Required(it) => cage(canvas, "1 3", Some(format!("has {}", spelled(&it.digits)))),
        Rule::Allowed(it) => {
            places.iter().for_each(|&place| tag(canvas, place, &spelled(&it.digits)))
        }
        Rule::SumLine(rule::SumLine { sum, .. }) | Rule::Lunchbox(rule::Lunchbox { sum, .. }) => {
            tag(canvas, places[0], &sum.to_string())
        }
        Rule::Difference(it) => dot(canvas, PAPER, INK, Some(it.value).filter(|&value| value != 1)),
        Rule::Ratio(it) => dot(canvas, INK, PAPER, Some(it.value).filter(|&value| value != 2)),
        Rule::X(_) | Rule::V(_) => {
            canvas.circle(middle, 7.0, PAPER, PAPER);
            canvas.text(middle, 15.0, INK, &rule.name().to_uppercase());
        }
        Rule::GreaterThan(_) => {
            canvas.circle(middle, 6.5, PAPER, PAPER);
            canvas.head(
                centre(places[0]),
                toward(middle, centre(places[1]), 4.0, 0.0),
                10.0,
                INK,
                2.0,
            );
        }
        Rule::Quadruple(it) => {
            canvas.circle(middle, 13.0, PAPER, INK);
            let rows = it.digits.chunks(it.digits.len().div_ceil(2).max(2)).collect_vec();
            for (index, digits) in rows.iter().enumerate() {
                let down = 10.0 * index as f32 - 5.0 * (rows.len() - 1) as f32;
                canvas.text((middle.0, middle.1 + down), 11.0, INK, &spelled(digits));
            }
        }
        Rule::LittleKiller(it) => {
            let (down, right) = it.direction.step();
            let along = |distance: f32| {
                (middle.0 + right as f32 * distance, middle.1 + down as f32 * distance)
            };
            canvas.text(along(-1.0), 18.0, INK, &it.sum.to_string());
            canvas.line([along(11.0), along(20.0)], INK, 1.5);
            canvas.head(middle, along(20.0), 6.0, INK, 1.5);
        }
        Rule::Sandwich(it) => outside(canvas, it.sum),
        Rule::XSum(it) => {
            canvas.circle(middle, 17.0, PAPER, INK);
            outside(canvas, it.sum);
        }
        Rule::Skyscraper(it) => {
            let path = format!("M{} {}h24v34h-24z", middle.0 - 12.0, middle.1 - 17.0);
            canvas.stroke(&path, INK, 1.5, "");
            canvas.text(middle, 20.0, INK, &it.count.to_string());
        }
        Rule::NumberedRoom(it) => {
            canvas.text(middle, 20.0, INK, &format!("[{}]", spelled(&[it.digit])))
        }
        _ => {}
    }
}

/// One of a few colours, by where a rule starts.
fn tint(Place { row, column }: Place) -> &'static str {
    TINTS[(row + 2 * column) % TINTS.len()]
}

fn draw_arrow(bulb: &[Place], shaft: &[Place], canvas: &mut Canvas) {
    let distance =
        |at: &&Place| at.row.abs_diff(shaft[0].row) + at.column.abs_diff(shaft[0].column);
    let places = bulb.iter().min_by_key(distance).into_iter().chain(shaft);
    let points = places.map(|&place| centre(place)).collect_vec();
    canvas.line(points.iter().copied(), SHAFT, 2.5);
    if let [.., tail, tip] = points[..] {
        canvas.head(tail, tip, 11.0, SHAFT, 2.5);
    }
    // A pill is a line so thick that it holds digits, and a circle is such a line of no length.
    let pill: Vec<Point> = bulb.iter().chain(bulb.last()).map(|&place| centre(place)).collect();
    if let [circle, _] = pill[..] {
        return canvas.circle(circle, 19.0, PAPER, SHAFT);
    }
    canvas.line(pill.iter().copied(), SHAFT, 40.0);
    canvas.line(pill, PAPER, 36.0);
}

/// Points to the smaller side of each edge of a minimum or maximum, unless its like is there.
fn draw_chevrons(place: Place, rule: &Rule, rules: &Rules, canvas: &mut Canvas) {
    let alike = rules.spec().rules.iter().filter(|other| other.name() == rule.name());
    let marked = alike.flat_map(Rule::places).collect_vec();
    for other in neighbours(place) {
        if other.cell(rules.size()).is_some() && !marked.contains(&other) {
            let at = |distance| toward(centre(place), centre(other), distance, 0.0);
            let (tail, tip) =
                if matches!(rule, Rule::Maximum(_)) { (0.0, 22.0) } else { (30.0, 17.0) };
            canvas.head(at(tail), at(tip), 6.0, "#555", 1.5);
        }
    }
}

/// Above, right, below and left.
fn neighbours(Place { row, column }: Place) -> [Place; 4] {
    [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]
        .map(|(row, column)| Place::new(row, column))
}

/// A path just inside the border of some cells.
fn outline(places: &[Place]) -> String {
    const INSET: f32 = 4.0;
    let side = |(&place, index): (&Place, usize)| {
        let (around, (x, y)) = (neighbours(place), centre(place));
        let (out_x, out_y) = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)][index];
        // A side stops short at an outer corner, and goes on past the cell at an inner one.
        let end = |beside: Place, sign: f32| {
            let reach = match places.contains(&beside) {
                false => -INSET,
                true if places.contains(&neighbours(beside)[index]) => INSET,
                true => 0.0,
            };
            let (out, along) = (SIDE / 2.0 - INSET, sign * (SIDE / 2.0 + reach));
            format!("{} {}", x + out_x * out - out_y * along, y + out_y * out + out_x * along)
        };
        let is_border = !places.contains(&around[index]);
        is_border.then(|| {
            format!("M{}L{}", end(around[(index + 3) % 4], -1.0), end(around[(index + 1) % 4], 1.0))
        })
    };
    places.iter().cartesian_product(0..4).filter_map(side).join("")
}
