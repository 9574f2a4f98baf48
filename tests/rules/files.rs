use cluesat::engine::Verdict;
use cluesat::model::{Automaton, Grid, Puzzle, Rules};
use serde_json::{Value, json};

use crate::{KINDS, Mixture, native};

fn with(size: usize, rule: Value) -> Result<Rules, String> {
    serde_json::from_value(json!({"size": size, "rules": [rule]})).map_err(|it| it.to_string())
}

#[test]
fn rules_read_back_as_they_are_written() {
    for number in 0..KINDS {
        let rules = Mixture::new(6, number, 2).rules;
        assert_eq!(json!(rules)["version"], 2);
        assert_eq!(serde_json::from_value::<Rules>(json!(rules)).unwrap(), rules);
        let stated =
            Rules::classic(6).unwrap().with_constraints(rules.constraints().to_vec()).unwrap();
        assert_eq!(stated.constraints().len(), rules.constraints().len());
    }
}

#[test]
fn rules_of_regions_are_still_version_1() {
    let rules: Rules =
        serde_json::from_str(r#"{"version": 2, "size": 4, "variants": ["x"]}"#).unwrap();
    assert_eq!(json!(rules).to_string(), r#"{"version":1,"size":4,"box":"2x2","variants":["x"]}"#);
}

#[test]
fn malformed_rules_are_refused_with_the_cause() {
    let chain = (0..=Automaton::MAX_STATES).map(|state| json!([state, [1], state + 1]));
    let chain: Vec<Value> = chain.collect();
    for (rule, cause) in [
        (json!({"rule": "fog", "cells": "r1c1"}), "fog"),
        (
            json!({"rule": "cage", "cells": "r1c1 r5c1"}),
            "rule 1 (cage at r1c1): r5c1 is not a cell",
        ),
        (json!({"rule": "cage", "cells": "r1c1 r1c1"}), "names r1c1 twice"),
        (json!({"rule": "cage", "cells": "r1c1", "sum": "many"}), "many"),
        (json!({"rule": "cage", "cells": "r1c1", "total": 3}), "total"),
        (json!({"rule": "cage", "cells": "a1"}), "not the name of a cell"),
        (json!({"rule": "thermometer", "cells": []}), "needs 1 cell"),
        (json!({"rule": "x", "cells": "r1c1 r1c2 r1c3"}), "between 2 cells"),
        (json!({"rule": "modular", "cells": "r1c1 r1c2", "modulus": 0}), "1 or more"),
        (json!({"rule": "quadruple", "cells": "r1c1 r1c2", "digits": [5]}), "not a digit"),
        (json!({"rule": "sandwich", "outside": "r1c1", "sum": 0}), "not at the end of a row"),
        (
            json!({"rule": "little-killer", "outside": "r0c0", "direction": "up-left", "sum": 3}),
            "point into",
        ),
        (
            json!({"rule": "sum", "cells": "r1c1", "coefficients": [i64::MIN], "sum": 0}),
            "limits on coefficients",
        ),
        (
            json!({"rule": "automaton", "cells": "r1c1", "start": [0], "accept": [], "transitions": chain}),
            "limit on states",
        ),
    ] {
        let message = with(4, rule).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn impossible_rules_have_no_solution() {
    let five = "r1c1 r1c2 r2c3 r3c3 r4c4";
    for number in [i64::MIN, -1, 99, i64::MAX] {
        for rule in [
            json!({"rule": "cage", "cells": five}),
            json!({"rule": "renban", "cells": five}),
            json!({"rule": "thermometer", "cells": "r1c1 r1c2 r1c1"}),
            json!({"rule": "quadruple", "cells": "r1c1 r1c2", "digits": [1, 2, 3]}),
            json!({"rule": "cage", "cells": "r1c1 r1c2", "sum": number}),
            json!({"rule": "sum-line", "cells": five, "sum": number}),
            json!({"rule": "sandwich", "outside": "r1c0", "sum": number}),
            json!({"rule": "x-sum", "outside": "r1c0", "sum": number}),
            json!({"rule": "skyscraper", "outside": "r1c0", "count": number}),
        ] {
            let puzzle = Puzzle::empty(&with(4, rule).unwrap());
            assert_eq!(native().check(&puzzle).unwrap(), Verdict::None, "{:?}", puzzle.rules());
        }
    }
}

#[test]
fn a_grid_names_the_rule_that_it_breaks() {
    let rules = with(4, json!({"rule": "thermometer", "cells": "r1c2 r1c1"})).unwrap();
    let fault = Grid::parse(&rules, "1234341221434321").unwrap_err().to_string();
    assert_eq!(fault, "the thermometer at r1c2 does not allow r1c2=2 r1c1=1");
}
