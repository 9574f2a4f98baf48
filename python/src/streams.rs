//! The tasks that answer many puzzles, or make them.

use std::num::NonZeroU64;

use cluesat::deduce::Grade;
use cluesat::engine::Verdict;
use cluesat::format::Record;
use cluesat::jobs::{
    Audit, Check, Checked, Flagged, Generate, GenerateEnd, JobError, NotUnique, Rate, Source,
    answer_chunks,
};
use cluesat::model::Stopped;
use cluesat::search::audit::{Fault, FaultKind};
use cluesat::search::generate::{ClueSymmetry, GenerateError, Generated, Minimality};
use cluesat::search::rate::Rated;
use cluesat::symmetry::{Groups, SeenForms};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fields::Fields;
use crate::reporter::Ending;
use crate::request::{Call, Named, Proof, unfit};

pub fn read(mut call: Call) -> Ending {
    let mut source = call.source()?;
    for item in &mut source {
        match item {
            Ok(record) => call.reporter.result(Fields::about(&record))?,
            Err(fault) => call.reporter.fault(&fault)?,
        }
    }
    Ok(json!({"complete": !source.is_cut_short()}))
}

#[derive(Clone, Deserialize)]
pub struct Checks {
    minimal: bool,
    why: bool,
    certify: Option<Proof>,
}

impl Checks {
    pub fn run(self, mut call: Call) -> Ending {
        let mut check = Check::default();
        (check.minimal, check.why) = (self.minimal, self.why);
        check.certify = self.certify.map(Into::into);
        let convert = |(record, found): (Record, Checked), _| {
            let minimal = match &found.verdict {
                Some(Verdict::None | Verdict::Multiple(..)) => self.minimal.then_some(false),
                _ => found.redundant.as_ref().map(Vec::is_empty),
            };
            vec![checked(&record, &found).json("minimal", minimal)]
        };
        check.run(&mut call.source()?, call.settings, &mut call.reporter.observer(convert))?;
        Ok(Value::Null)
    }
}

fn checked(record: &Record, found: &Checked) -> Fields {
    let (rules, fields) = (record.puzzle.rules(), Fields::about(record));
    let fields = fields.json("clues", record.puzzle.clue_count());
    let fields = fields.json("verdict", found.verdict_name()).json("certified", found.certified);
    let fields = match &found.verdict {
        Some(Verdict::Unique(solution)) => fields.grid("solution", solution),
        Some(Verdict::Multiple(first, second)) => fields.grids("solutions", [first, second]),
        _ => fields,
    };
    match (&found.redundant, &found.why) {
        (Some(clues), _) => {
            fields.clues("redundant", clues, rules).json("redundant_rules", &found.redundant_rules)
        }
        (_, Some(NotUnique::Conflict(clues))) => fields.clues("conflict", clues, rules),
        (_, Some(NotUnique::Difference(cells, clue))) => {
            let cells = cells.iter().map(|&cell| rules.cell_name(cell)).collect_vec();
            fields.json("differ", cells).json("add", clue.name(rules))
        }
        _ => fields,
    }
}

pub fn rate(braid: bool, backdoor: bool, mut call: Call) -> Ending {
    let mut rate = Rate::default();
    (rate.options.braid, rate.options.backdoor) = (braid, backdoor);
    let convert = |(record, rated): (Record, Option<Rated>), _| {
        let fields = Fields::about(&record);
        vec![match rated {
            Some(Rated::Unique(rating)) => (fields.json("verdict", "unique"))
                .json("depth", rating.depth)
                .json("braid", rating.braid)
                .json("backdoor", rating.backdoor)
                .json("complete", rating.is_complete),
            Some(Rated::NotUnique(verdict)) => fields.json("verdict", verdict.name()),
            _ => fields.json("verdict", "unknown").json("complete", false),
        }]
    };
    rate.run(&mut call.source()?, call.settings, &mut call.reporter.observer(convert))?;
    Ok(Value::Null)
}

pub fn canon(dedup: bool, map: bool, mut call: Call) -> Ending {
    let (settings, mut seen) = (call.settings.with_own_budget(), SeenForms::default());
    let find = |groups: &mut Groups, record: &Record| -> Result<_, Stopped> {
        settings.budget.check()?;
        let (puzzle, fields) = (&record.puzzle, Fields::about(record));
        let group = groups.of(puzzle.rules());
        if !map {
            return Ok((group.form(puzzle, &settings.budget)?, fields));
        }
        let found = group.canonical(puzzle, &settings.budget)?;
        let fields = fields.json("automorphisms", found.automorphisms.to_string());
        Ok((found.form, fields.json("map", &found.map)))
    };
    answer_chunks::<_, _, JobError>(
        &mut call.source()?,
        &settings,
        || Ok(Groups::default()),
        |groups, chunk, _| {
            Ok((chunk.records.iter().map(|record| find(groups, record)).collect_vec(), chunk.error))
        },
        |(forms, fault)| {
            for found in forms {
                let (form, fields) = found?;
                if !dedup || seen.is_new(&form) {
                    call.reporter.result(fields.puzzle("canonical", form))?;
                }
            }
            Ok(fault.map_or(Ok(()), |fault| call.reporter.fault(&fault))?)
        },
    )?;
    Ok(Value::Null)
}

#[derive(Clone, Deserialize)]
pub struct Audits {
    ignore: Vec<Named<FaultKind>>,
}

impl Audits {
    pub fn run(self, mut call: Call) -> Ending {
        let mut audit = Audit::default();
        audit.ignore = self.ignore.iter().map(|kind| kind.0).collect();
        let (mut set, mut against) = (call.source()?, call.optional()?);
        let against = against.as_mut().map(|other| other as &mut dyn Source);
        let observer = &mut call.reporter.observer(|flagged: Flagged, _| findings(&flagged));
        Ok(audit.run(&mut set, against, call.settings, observer)?.to_json())
    }
}

fn findings(Flagged { record, place, faults, repeats, .. }: &Flagged) -> Vec<Fields> {
    let start = |kind: FaultKind| {
        Fields::about(record).json("fault", kind.name()).json("file", &*place.source)
    };
    let own = faults.iter().map(|fault| match (start(fault.kind()), fault) {
        (fields, Fault::Ambiguous(first, second)) => fields.grids("solutions", [first, second]),
        (fields, Fault::NonMinimal(clues)) => {
            fields.clues("redundant", clues, record.puzzle.rules())
        }
        (fields, Fault::WrongSolution(cause)) => fields.json("cause", cause),
        (fields, _) => fields,
    });
    let repeated = repeats.iter().map(|(kind, repeat)| {
        let of = json!({"file": *repeat.of.source, "line": repeat.of.line});
        start(*kind).json("of", of).json("exact", repeat.is_exact)
    });
    own.chain(repeated).collect()
}

#[derive(Clone, Deserialize)]
pub struct Order {
    count: u64,
    min_clues: Option<usize>,
    max_clues: Option<usize>,
    symmetry: Named<ClueSymmetry>,
    grade: Option<Named<Grade>>,
    depth: Option<u32>,
    braid: Option<u32>,
    pad: bool,
    killer: bool,
    attempts: Option<NonZeroU64>,
}

impl Order {
    pub fn run(self, mut call: Call) -> Ending {
        let mut generate = Generate::new(call.record()?.puzzle.rules(), self.count);
        generate.attempts = self.attempts;
        let options = &mut generate.options;
        (options.min_clues, options.max_clues) = (self.min_clues, self.max_clues);
        (options.symmetry, options.grade) = (self.symmetry.0, self.grade.map(|grade| grade.0));
        (options.depth, options.braid) = (self.depth, self.braid);
        (options.pad, options.killer) = (self.pad, self.killer);
        let convert = |made: Generated, alphabet| {
            let minimal = (made.minimality != Minimality::Unknown)
                .then_some(made.minimality == Minimality::Clues);
            let fields = Fields::new(alphabet).json("clues", made.puzzle.clue_count());
            let fields = fields.puzzle("puzzle", made.puzzle).grid("solution", &made.solution);
            let fields = fields.json("grade", self.grade.map(|grade| grade.0.name()));
            let fields = fields.json("depth", self.depth).json("braid", self.braid);
            vec![fields.json("minimal", minimal).json("seed", call.settings.seed)]
        };
        match generate.run(call.settings, &mut call.reporter.observer(convert))? {
            GenerateEnd::Complete => Ok(json!({"complete": true})),
            GenerateEnd::NoGrid => Err(unfit(GenerateError::NoGrid)),
            GenerateEnd::GaveUp(misses) => Ok(json!({"complete": false, "misses": misses})),
        }
    }
}
