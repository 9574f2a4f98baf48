//! Each named rule, tested straight from its JSON and its description. Nothing here uses the library.

use itertools::Itertools;
use serde_json::Value;

pub type At = (i64, i64);

/// A full board of classic boxes, two rows tall.
pub struct Board<'a> {
    pub size: i64,
    pub digits: &'a [u8],
}

pub fn places(names: &Value) -> Vec<At> {
    let place = |name: &str| {
        let (row, column) = name[1..].split_once('c').unwrap();
        (row.parse().unwrap(), column.parse().unwrap())
    };
    names.as_str().unwrap_or("").split_whitespace().map(place).collect()
}

fn numbers(list: &Value) -> Vec<i64> {
    list.as_array().into_iter().flatten().map(|number| number.as_i64().unwrap()).collect()
}

impl Board<'_> {
    pub fn at(&self, (row, column): At) -> i64 {
        self.digits[((row - 1) * self.size + column - 1) as usize].into()
    }

    fn has(&self, (row, column): At) -> bool {
        (1..=self.size).contains(&row) && (1..=self.size).contains(&column)
    }

    pub fn cells(&self) -> impl Iterator<Item = At> + Clone + use<> {
        (1..=self.size).cartesian_product(1..=self.size)
    }

    pub fn beside(&self, (row, column): At) -> Vec<At> {
        let sides = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        sides.into_iter().filter(|&at| self.has(at)).collect()
    }

    fn box_of(&self, (row, column): At) -> At {
        ((row - 1) / 2, (column - 1) / (self.size / 2))
    }

    /// The digits that an outside clue looks at.
    fn seen(&self, rule: &Value) -> Vec<i64> {
        let (row, column) = places(&rule["outside"])[0];
        let inward = |line: i64| i64::from(line == 0) - i64::from(line > self.size);
        let (down, right) = match rule["direction"].as_str() {
            Some(way) => (
                if way.starts_with("up") { -1 } else { 1 },
                if way.ends_with("left") { -1 } else { 1 },
            ),
            None => (inward(row), inward(column)),
        };
        let walk = (1..).map(|step| (row + down * step, column + right * step));
        walk.take_while(|&at| self.has(at)).map(|at| self.at(at)).collect()
    }

    /// Whether the test holds across every edge that has none of these marks.
    pub fn unmarked(&self, all: &[Value], marks: &[&str], test: impl Fn(i64, i64) -> bool) -> bool {
        let marked = of_kinds(all, marks).map(|rule| places(&rule["cells"])).collect_vec();
        self.cells().all(|a| {
            self.beside(a).into_iter().all(|b| {
                test(self.at(a), self.at(b))
                    || marked.iter().any(|mark| mark.contains(&a) && mark.contains(&b))
            })
        })
    }

    pub fn keeps(&self, rule: &Value, all: &[Value]) -> bool {
        let (kind, cells, n) = (rule["rule"].as_str().unwrap(), places(&rule["cells"]), self.size);
        let read = |cells: &[At]| cells.iter().map(|&at| self.at(at)).collect_vec();
        let d = if rule["outside"].is_null() { read(&cells) } else { self.seen(rule) };
        let number = |key: &str, default: i64| rule[key].as_i64().unwrap_or(default);
        let total = |digits: &[i64]| digits.iter().sum::<i64>();
        let (sum, last) = (number("sum", -1), d.len().saturating_sub(1));
        let each_step = |test: &dyn Fn(i64, i64) -> bool| d.windows(2).all(|w| test(w[0], w[1]));
        let range = || d[0].min(d[last])..=d[0].max(d[last]);
        let in_turn = |period: i64, class: &dyn Fn(i64) -> i64| {
            let mut windows = d.windows(d.len().min(period as usize));
            windows.all(|window| window.iter().map(|&digit| class(digit)).all_unique())
        };
        let (dots, is_times) = (["difference", "ratio"], |a, b, k: i64| a == k * b || b == k * a);
        match kind {
            "cage" => d.iter().all_unique() && (rule["sum"].is_null() || total(&d) == sum),
            "odd" => d.iter().all(|digit| digit % 2 == 1),
            "even" => d.iter().all(|digit| digit % 2 == 0),
            "minimum" | "maximum" => {
                let marked = of_kinds(all, &[kind]).flat_map(|r| places(&r["cells"])).collect_vec();
                cells.iter().all(|&at| {
                    let mut others = self.beside(at).into_iter().filter(|it| !marked.contains(it));
                    others.all(|other| (self.at(at) < self.at(other)) == (kind == "minimum"))
                })
            }
            "quadruple" | "required" => {
                let held = d.iter().counts();
                let wanted = numbers(&rule["digits"]).into_iter().counts();
                wanted.iter().all(|(digit, times)| held.get(digit).is_some_and(|has| has >= times))
            }
            "clone" => d == read(&places(&rule["copy"])),
            "same-values" => {
                let groups = d.chunks(d.len() / number("groups", 0) as usize);
                groups.map(|group| group.iter().sorted().collect_vec()).all_equal()
            }
            "difference" => (d[0] - d[1]).abs() == number("value", 1),
            "ratio" => is_times(d[0], d[1], number("value", 2)),
            "x" => total(&d) == 10,
            "v" => total(&d) == 5,
            "greater-than" => d[0] > d[1],
            "negative-difference" => self.unmarked(all, &dots, |a, b| (a - b).abs() != 1),
            "negative-ratio" => {
                let used = of_kinds(all, &["ratio"]).map(|dot| dot["value"].as_i64().unwrap_or(2));
                let used = Some(used.collect_vec()).filter(|it| !it.is_empty()).unwrap_or(vec![2]);
                self.unmarked(all, &dots, |a, b| used.iter().all(|&k| !is_times(a, b, k)))
            }
            "negative-xv" => self.unmarked(all, &["x", "v"], |a, b| ![5, 10].contains(&(a + b))),
            "thermometer" => each_step(&|a, b| a < b),
            "slow-thermometer" => each_step(&|a, b| a <= b),
            "arrow" => read(&places(&rule["bulb"])).iter().join("") == total(&d).to_string(),
            "double-arrow" => d[0] + d[last] == total(&d[1..last]),
            "palindrome" => d.iter().eq(d.iter().rev()),
            "renban" => d.iter().sorted().tuple_windows().all(|(a, b)| b - a == 1),
            "nabner" => d.iter().sorted().tuple_windows().all(|(a, b)| b - a > 1),
            "whisper" => each_step(&|a, b| (a - b).abs() >= number("difference", (n + 1) / 2)),
            "entropic" if n == 4 => in_turn(3, &|digit| digit / 2),
            "entropic" => in_turn(3, &|digit| (digit - 1) / (n / 3)),
            "modular" => in_turn(number("modulus", 3), &|digit| digit % number("modulus", 3)),
            "region-sum" => {
                let visits = cells.chunk_by(|&a, &b| self.box_of(a) == self.box_of(b));
                visits.map(|visit| total(&read(visit))).all_equal()
            }
            "zipper" => {
                let fold = |i: usize| if 2 * i == last { d[i] } else { d[i] + d[last - i] };
                (0..d.len()).map(fold).all_equal()
            }
            "between" => {
                d[1..last].iter().all(|x| range().contains(x) && *x != d[0] && *x != d[last])
            }
            "lockout" => {
                (d[0] - d[last]).abs() >= number("difference", n / 2)
                    && d[1..last].iter().all(|digit| !range().contains(digit))
            }
            "sum-line" => (0..if rule["closed"] == true { d.len() } else { 1 }).any(|start| {
                let turned = [&d[start..], &d[..start]].concat();
                let sums = (1..=d.len()).map(|end| total(&turned[..end])).collect_vec();
                sum > 0
                    && total(&d) % sum == 0
                    && (1..=total(&d) / sum).all(|k| sums.contains(&(k * sum)))
            }),
            "little-killer" => total(&d) == sum,
            "sandwich" | "lunchbox" => {
                let (a, b) = d.iter().position_minmax().into_option().unwrap();
                d.iter().all_unique() && total(&d[a.min(b) + 1..a.max(b)]) == sum
            }
            "x-sum" => total(&d[..d[0] as usize]) == sum,
            "skyscraper" => {
                let seen = (0..d.len()).filter(|&i| d[..i].iter().all(|&before| before < d[i]));
                seen.count() as i64 == number("count", 0)
            }
            "numbered-room" => d[d[0] as usize - 1] == number("digit", 0),
            "row-indexer" => cells.iter().zip(&d).all(|(&(r, c), &x)| self.at((x, c)) == r),
            "column-indexer" => cells.iter().zip(&d).all(|(&(r, c), &x)| self.at((r, x)) == c),
            "box-indexer" => cells.iter().zip(&d).all(|(&at, &x)| {
                let own =
                    self.cells().filter(|&it| self.box_of(it) == self.box_of(at)).collect_vec();
                own[self.at(own[x as usize - 1]) as usize - 1] == at
            }),
            "allowed" => d.iter().all(|digit| numbers(&rule["digits"]).contains(digit)),
            "sum" => {
                let factors = numbers(&rule["coefficients"]).into_iter().pad_using(d.len(), |_| 1);
                factors.zip(&d).map(|(factor, digit)| factor * digit).sum::<i64>() == sum
            }
            "table" => {
                let listed = rule["pairs"].as_array().unwrap().iter().map(numbers).collect_vec();
                let reach = if rule["all_pairs"] == true { d.len() } else { 1 };
                (0..last).all(|i| {
                    d[i + 1..].iter().take(reach).all(|&b| listed.contains(&vec![d[i], b]))
                })
            }
            "automaton" => numbers(&rule["start"]).iter().any(|&state| accepts(rule, state, &d)),
            _ => panic!("no direct test of {kind}"),
        }
    }
}

fn accepts(rule: &Value, state: i64, digits: &[i64]) -> bool {
    let Some((digit, rest)) = digits.split_first() else {
        return numbers(&rule["accept"]).contains(&state);
    };
    rule["transitions"].as_array().unwrap().iter().any(|edge| {
        edge[0] == state
            && numbers(&edge[1]).contains(digit)
            && accepts(rule, edge[2].as_i64().unwrap(), rest)
    })
}

fn of_kinds<'a>(all: &'a [Value], kinds: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    all.iter().filter(|rule| kinds.iter().any(|&kind| rule["rule"] == kind))
}

/// Every classic grid that starts with some digits, in ascending order.
pub fn classic_grids(size: usize, start: &[u8]) -> Vec<Vec<u8>> {
    if start.len() == size * size {
        return vec![start.to_vec()];
    }
    let units = |at: usize| [at / size, at % size, at / size / 2 * 2 + at % size / (size / 2)];
    let shares = |at: usize| units(at).iter().zip(units(start.len())).any(|(a, b)| *a == b);
    let taken = (0..start.len()).filter(|&at| shares(at)).map(|at| start[at]).collect_vec();
    let free = (1..=size as u8).filter(|digit| !taken.contains(digit));
    free.flat_map(|digit| classic_grids(size, &[start, &[digit]].concat())).collect()
}
