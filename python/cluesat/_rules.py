"""Rules, and what the keywords say about how to read a puzzle."""

import functools
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._json import dumps, names, picked, settled
from ._options import RulesLike

Cell: TypeAlias = str | Sequence[int]
Cells: TypeAlias = str | Iterable[Cell]


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if not hasattr(cell, "__len__") or len(cell) != 2:
        raise TypeError(f'a cell is "r1c2" or (1, 2), and cells come in a list; got {cell!r}')
    return f"r{cell[0]}c{cell[1]}"


def _cells(cells: Cells) -> list[str]:
    return cells.replace(",", " ").split() if isinstance(cells, str) else list(map(_cell, cells))


def rule(name: str, cells: Cells | None = None, **fields: Any) -> dict[str, Any]:
    """A named rule, with the fields that it has in a rules file.

    A cell is "r1c2" or (1, 2), counted from 1. The rule is checked when it is given a board.

    >>> rule("cage", [(1, 1), (1, 2)], sum=3)
    {'rule': 'cage', 'cells': ['r1c1', 'r1c2'], 'sum': 3}
    """
    made = {"rule": name, **({} if cells is None else {"cells": cells}), **fields}
    for key in made.keys() & {"cells", "bulb", "copy"}:
        made[key] = _cells(made[key])
    if "outside" in made:
        made["outside"] = _cell(made["outside"])
    return dict(settled(made))


class Rules:
    """A size, regions and named rules: what a rules file states. The size is 9 unless implied.

    `jigsaw` has a row of labels for each row of the board, and `regions` lists further sets of
    cells that must differ. `rules` is a list of `rule`s, or other rules to start from.

    >>> Rules(4, variant="x", rules=[rule("thermometer", "r1c1 r1c2")]).size
    4
    """

    __slots__ = ("_json",)

    def __init__(
        self,
        size: int | None = None,
        *,
        box: str | tuple[int, int] | None = None,
        variant: str | Iterable[str] | None = None,
        jigsaw: Iterable[str | Iterable[object]] | None = None,
        regions: Iterable[Cells] = (),
        rules: "RulesLike | None" = None,
    ) -> None:
        spec = _spec({"size": size, "box": box, "variant": variant, "rules": rules})
        if jigsaw is not None:
            rows = [row if isinstance(row, str) else " ".join(map(str, row)) for row in jigsaw]
            _agree(spec, "jigsaw", rows)
        spec["regions"] = [*spec.get("regions", []), *map(_cells, regions)]
        self._json = reader(dumps({"rules": spec})).rules()

    @classmethod
    def _of(cls, text: str) -> "Rules":
        rules = cls.__new__(cls)
        rules._json = text
        return rules

    @property
    def size(self) -> int:
        """The number of digits, rows and columns."""
        return int(self.to_dict()["size"])

    def with_rules(self, *rules: Mapping[str, Any]) -> "Rules":
        """These rules and some more named ones."""
        if not all(isinstance(one, Mapping) for one in rules):
            raise TypeError("each argument is one rule; put * before a list of them")
        spec = self.to_dict()
        return Rules(rules=spec | {"rules": [*spec.get("rules", []), *rules], "version": None})

    def to_dict(self) -> dict[str, Any]:
        """The content of a rules file that states them."""
        return dict(json.loads(self._json))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        return f"Rules(rules={self.to_dict()})"

    def _repr_svg_(self) -> str:
        return reader(dumps({"rules": self.to_dict()})).empty().svg()


def _agree(spec: dict[str, Any], key: str, value: object) -> None:
    if value is not None and spec.setdefault(key, value) != value:
        raise ValueError(f"{key} is {value}, but the rules say {spec[key]}")


def _spec(options: Mapping[str, Any]) -> dict[str, Any]:
    """The content of a rules file, from the keywords. It may leave the size open."""
    given, box = options.get("rules"), options.get("box")
    spec: dict[str, Any]
    if isinstance(given, Rules):
        spec = given.to_dict()
    elif isinstance(given, str | os.PathLike):
        Path(given).stat()
        spec = json.loads(_native.read_rules(Path(given), names(options.get("skip_fields"))))
    elif isinstance(given, Mapping):
        spec = {"rules": [given]} if "rule" in given else dict(given)
    else:
        spec = {} if given is None else {"rules": list(given)}
    _agree(spec, "size", options.get("size"))
    _agree(spec, "box", box if box is None or isinstance(box, str) else "x".join(map(str, box)))
    if variants := names(options.get("variant")):
        spec["variants"] = [*spec.get("variants", []), *variants]
    return spec


def reading(options: Mapping[str, Any], **more: bool) -> str:
    """What the keywords say about an input, as JSON. With nothing said it is `UNSAID`."""
    if not options and not more:
        return UNSAID
    said = picked(options, ["format", "alphabet"]) | more
    if spec := _spec(options):
        said["rules"] = spec
    if options.get("column") is not None:
        said["column"] = str(options["column"])
    if skipped := names(options.get("skip_fields")):
        said["skip_fields"] = skipped
    return dumps(said)


UNSAID = "{}"

reader = functools.lru_cache(maxsize=32)(_native.Reading)
