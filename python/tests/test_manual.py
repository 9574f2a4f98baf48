"""The examples of the docstrings and the manual, and the notebook, work as they are printed."""

import doctest
import importlib
import pkgutil
import re

import nbclient
import nbformat
import pytest
from conftest import ROOT

import cluesat


def test_docstrings():
    names = [f"cluesat.{module.name}" for module in pkgutil.iter_modules(cluesat.__path__)]
    modules = [cluesat, *map(importlib.import_module, names)]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(one.failed for one in outcomes) == 0 < sum(one.attempted for one in outcomes)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(page):
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert outcome.failed == 0 < outcome.attempted


def test_notebook():
    notebook = nbformat.read(ROOT / "python" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "image/png"} <= {k for one in outputs for k in one.get("data", {})}
