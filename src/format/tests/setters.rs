//! The formats of setters' programs that state named rules.

use serde_json::{Value, json};

use super::*;
use crate::format::{fpuzzles_link, read_rules};

fn rules_of(text: &str) -> Value {
    json!(only(text).puzzle.rules())["rules"].clone()
}

#[test]
fn each_item_of_iss_becomes_its_rule() {
    for (item, rule) in [
        ("Cage~0~R1C1~r1c2", json!({ "rule": "cage", "cells": "r1c1 r1c2" })),
        ("Whisper~R1C1~R1C2", json!({ "rule": "whisper", "cells": "r1c1 r1c2", "difference": 5 })),
        (
            "Sum~3_=_2_-1~R1C1~R2C2",
            json!({ "rule": "sum", "cells": "r1c1 r2c2", "sum": 3, "coefficients": [2, -1] }),
        ),
        (
            "PillArrow~2~R1C2~R1C1~R2C2~R3C3",
            json!({ "rule": "arrow", "cells": "r2c2 r3c3", "bulb": "r1c1 r1c2" }),
        ),
        ("GreaterThan~R1C2~R5C5~R1C1", json!({ "rule": "greater-than", "cells": "r1c2 r1c1" })),
        ("XSum~C3~~12", json!({ "rule": "x-sum", "outside": "r10c3", "sum": 12 })),
        (
            "LittleKiller~9~R9C7",
            json!({ "rule": "little-killer", "outside": "r10c6", "direction": "up-right", "sum": 9 }),
        ),
        (
            "Pair~CI~_a~R1C1~R1C2",
            json!({ "rule": "table", "cells": "r1c1 r1c2", "pairs": [[1, 2], [2, 1]] }),
        ),
    ] {
        assert_eq!(rules_of(&format!(".{item}")), json!([rule]));
    }
    let twice = json!([{ "rule": "cage", "cells": "r1c1 r1c2" }, { "rule": "sum", "cells": "r1c1 r1c2 r1c2", "sum": 5 }]);
    assert_eq!(rules_of(".Cage~5~R1C1~R1C2~R1C2"), twice);
    for (item, cause) in [
        ("Cage~ten~R1C1", "\"ten\" for a number"),
        ("Thermo~R1C1~RaC1", "r10c1"),
        ("CountingCircles~R1C1", "\"CountingCircles\" is not supported"),
        ("Shape~9x9~0-8", "not supported"),
        ("NFA~V~R1C1", "damaged"),
    ] {
        assert_reads(format!(".{item}"), &[cause]);
    }
}

#[test]
fn a_text_of_iss_is_one_puzzle_over_any_lines_and_reads_alike_as_a_link() {
    let text =
        only("# A title\n.Shape~4x4.~R1C3_1~R2C1_3\n  ~R3C3_3\n\n.~R3C4_2.Thermo~R1C1~R1C2.");
    let link = only(
        "https://example.org/?q=.Shape%7E4x4.%7ER1C3_1%7ER2C1_3~R3C3_3~R3C4_2.Thermo~R1C1~R1C2",
    );
    assert_eq!((text.puzzle.to_string(), &text.puzzle), (SMALL.into(), &link.puzzle));
    let mixed = only(format!("{PUZZLE}\n\n.AntiKnight")).puzzle;
    assert_eq!(
        (mixed.to_string(), mixed.rules().to_string()),
        (PUZZLE.into(), "9x9 anti-knight".into())
    );
}

#[test]
fn killers_of_sumocue_and_solo_give_their_cages() {
    let rows = (0..81).map(|cell| 45 * 256 + cell / 9 * 9).join(":");
    let killer = only(format!("3x3:d:k:{rows}:")).puzzle;
    assert_eq!(killer.rules().to_string(), "9x9 x with cage (9)");
    assert_reads(format!("3x3:k:{}", &rows[6..]), &["80 cells"]);
    // Each row is a cage.
    let solo = rules_of("2x2k:p,l____________,10c10c10c10c");
    assert_eq!(solo[3], json!({ "rule": "cage", "cells": "r4c1 r4c2 r4c3 r4c4", "sum": 10 }));
}

#[test]
fn a_link_to_fpuzzles_reads_back_or_is_refused_by_name() {
    for items in [
        ".~R1C1_5~R2C2_1_3.Windoku.AntiKing.Diagonal~1.AllDifferent~R1C1~R5C5~R9C2.AntiConsecutive",
        ".Cage~7~R1C1~R1C2.Thermo~R2C1~R2C2.PillArrow~2~R3C1~R3C2~R4C2~R5C2.Quad~R6C6~1~1~2.X~R9C1~R9C2.V~R8C1~R8C2.StrictXV",
        ".Whisper~4~R1C1~R1C2.Modular~3~R2C1~R2C2.LittleKiller~9~R3C1.Sandwich~0~C2.Skyscraper~R2~3~4.Indexing~C~R1C1",
        ".Shape~4x4.NoBoxes.Jigsaw~0001021122312333.WhiteDot~R1C1~R1C2.BlackDot~R2C1~R2C2.StrictKropki",
        ".Shape~6x6.NoBoxes.Between~R1C1~R1C2~R1C3.Zipper~R2C1~R2C2~R2C3",
    ] {
        let record = Record { name: Some("Loë".into()), ..only(items) };
        assert_eq!(only(fpuzzles_link(&record, None).unwrap()), record, "{items}");
    }
    let refusal = fpuzzles_link(&only(".Lockout~4~R1C1~R1C2~R1C3"), None).unwrap_err();
    assert!(refusal.contains("lockout at r1c1"), "{refusal}");
}

#[test]
fn a_setters_puzzle_serves_as_a_rules_file_without_its_givens() {
    let spec =
        read_rules(&b"# two rules\n.~R1C1_5~R2C2_2_4.Thermo~R1C1~R1C2"[..], "rules").unwrap();
    assert_eq!(spec.rules.iter().join(", "), "thermometer at r1c1, allowed at r2c2");
}

#[test]
fn a_link_of_sudokumaker_gives_its_rules_and_its_solution() {
    let cell =
        |(clue, digit): (char, char)| json!({ "value": digit.to_digit(10), "given": clue != '.' });
    let cells = SMALL.chars().zip("4213312414322341".chars()).map(cell).collect_vec();
    let link = |constraint: Value| {
        let boxes =
            json!({ "type": 1, "regions": [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3] });
        let puzzle = json!({ "puzzle": { "cells": cells, "constraints": [{ "type": 0 }, boxes, constraint] } });
        let packed = lz_str::compress_to_encoded_uri_component(puzzle.to_string().as_str());
        format!("https://example.org/?puzzle={packed}")
    };
    for (constraint, rule) in [
        (json!({ "type": 201, "clues": [{ "edge": 1 }] }), "ratio at r1c1"),
        (json!({ "type": 202, "clues": [{ "edge": 14, "value": 5 }] }), "v at r2c3"),
        (json!({ "type": 303, "clues": [{ "corner": 6, "digits": [4, 1] }] }), "quadruple at r1c1"),
        (
            json!({ "type": 500, "clues": [{ "outerCell": 3, "diagonal": 1, "value": 5 }] }),
            "little-killer at r0c3",
        ),
        (json!({ "type": 1000, "disabled": true }), ""),
    ] {
        let record = only(link(constraint));
        assert_eq!(record.puzzle.rules().spec().rules.iter().join(""), rule);
        assert!(
            record.puzzle.to_string() == SMALL && record.stated_solution().unwrap().is_ok(),
            "{rule}"
        );
    }
    assert_reads(link(json!({ "type": 1000 })), &["custom constraint"]);
    assert_reads(
        link(json!({ "type": 2000, "lines": [[{ "x": 1 }]] })),
        &["--skip-fields drawings"],
    );
}

#[test]
fn every_rule_with_a_place_is_drawn() {
    let shapes =
        |items: &str| crate::format::svg_sheet(&[(only(format!(".Shape~9x9.{items}")), None)]);
    let marks = |items: &str| {
        shapes(items).lines().filter(|line| !line.contains("font-size=\"14\"")).count()
    };
    let lines = "Thermo Renban Palindrome Zipper Entropic RegionSumLine Between DoubleArrow Whisper Lockout~4 \
                 Modular~3 Lunchbox~2 SameValues~3 SumLine~9 Cage~7 Sum~7 Arrow PillArrow~2 WhiteDot BlackDot X V \
                 GreaterThan ContainAtLeast~1 Indexing~R Pair~CI AllDifferent";
    let lines = lines.split(' ').map(|name| format!("{name}~R1C1~R1C2~R2C2"));
    let others = [
        "Quad~R1C1~1~2",
        "LittleKiller~9~R3C1",
        "Sandwich~5~R1",
        "XSum~R1~5~",
        "Skyscraper~C1~3~",
        "NumberedRoom~R1~2~",
        "Diagonal~1",
    ];
    for item in lines.chain(others.map(String::from)) {
        assert!(marks(&item) > marks(""), "{item}");
    }
    assert!(shapes("Cage~17~R1C1~R1C2.StrictXV").contains(">17</text>"));
    assert!(shapes("StrictXV").contains("negative-xv"));
}
