//! The figures of a summary, kept so that those of two stretches of work can be joined.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Figure {
    Count(u64),
    Big(#[serde(with = "decimal")] BigUint),
    Least(u64),
    Greatest(u64),
    Group(Tally),
}

/// Named figures, in named groups to any depth.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::jobs) struct Tally(BTreeMap<String, Figure>);

impl Tally {
    /// Adds to a figure that is printed as a JSON number.
    pub fn count(&mut self, name: &str, amount: u64) -> &mut Self {
        self.join_figure(name, Figure::Count(amount))
    }

    /// Adds to a figure that can pass 2^53, and so is printed as a decimal string.
    pub fn big(&mut self, name: &str, amount: impl Into<BigUint>) -> &mut Self {
        self.join_figure(name, Figure::Big(amount.into()))
    }

    /// Keeps the least value given under this name.
    pub fn least(&mut self, name: &str, value: u64) -> &mut Self {
        self.join_figure(name, Figure::Least(value))
    }

    /// Keeps the greatest value given under this name.
    pub fn greatest(&mut self, name: &str, value: u64) -> &mut Self {
        self.join_figure(name, Figure::Greatest(value))
    }

    /// The group with this name, which is printed even if it stays empty.
    pub fn group(&mut self, name: &str) -> &mut Self {
        if !matches!(self.0.get(name), Some(Figure::Group(_))) {
            self.0.insert(name.to_owned(), Figure::Group(Self::default()));
        }
        match self.0.get_mut(name) {
            Some(Figure::Group(group)) => group,
            _ => unreachable!("the group has just been made"),
        }
    }

    /// Takes in the figures of other work.
    pub fn join(&mut self, other: Self) {
        for (name, figure) in other.0 {
            self.join_figure(&name, figure);
        }
    }

    /// Takes in other figures, each in place of any that has its name.
    pub(super) fn overrule(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    fn join_figure(&mut self, name: &str, figure: Figure) -> &mut Self {
        match (self.0.get_mut(name), figure) {
            (Some(Figure::Count(own)), Figure::Count(more)) => *own = own.saturating_add(more),
            (Some(Figure::Big(own)), Figure::Big(more)) => *own += more,
            (Some(Figure::Least(own)), Figure::Least(other)) => *own = other.min(*own),
            (Some(Figure::Greatest(own)), Figure::Greatest(other)) => *own = other.max(*own),
            (Some(Figure::Group(own)), Figure::Group(other)) => own.join(other),
            (_, figure) => drop(self.0.insert(name.to_owned(), figure)),
        }
        self
    }

    /// The figures as JSON: plain ones before groups, and numbered names in numeric order.
    pub(super) fn to_fields(&self) -> Map<String, Value> {
        let place = |&(name, figure): &(&String, &Figure)| {
            (matches!(figure, Figure::Group(_)), name.parse::<u64>().ok())
        };
        let value = |figure: &Figure| match figure {
            Figure::Count(n) | Figure::Least(n) | Figure::Greatest(n) => Value::from(*n),
            Figure::Big(n) => n.to_string().into(),
            Figure::Group(group) => group.to_fields().into(),
        };
        let figures = self.0.iter().sorted_by_key(place);
        figures.map(|(name, figure)| (name.clone(), value(figure))).collect()
    }
}

mod decimal {
    use num_bigint::BigUint;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
