import doctest
import inspect
from dataclasses import fields
from pathlib import Path

import document_cli
import pytest

from saijiki import Almanac
from saijiki.results import Chain, EventCounts

DOCS = Path(__file__).parent.parent / "docs"


def test_the_command_reference_is_current():
    assert document_cli.PAGE.read_text("utf-8") == document_cli.page(), "run: uv run python tools/document_cli.py"


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_every_method_of_a_store_is_documented():
    page = (DOCS / "python.md").read_text("utf-8")
    methods = [name for name, _ in inspect.getmembers(Almanac, inspect.isfunction) if not name.startswith("_")]
    assert [name for name in methods if f"{name}(" not in page] == []


@pytest.mark.parametrize("result", [Chain, EventCounts])
def test_every_exported_field_is_documented(result):
    page = (DOCS / "export.md").read_text("utf-8")
    assert [field.name for field in fields(result) if f"`{field.name.rstrip('_')}`" not in page] == []
