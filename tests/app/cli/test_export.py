import csv
import json
import os
import resource
from xml.etree import ElementTree

import pytest

NAMES = {"chains": ("first", "then"), "events": ("event",), "causes": ("cause", "effect")}


@pytest.mark.parametrize("what", NAMES)
def test_every_format_holds_the_same_rows(run, diary, tmp_path, what):
    wanted = [tuple(row[name] for name in NAMES[what]) for row in run("export", what, *diary).rows]
    assert wanted
    for extension in ("jsonl", "CSV", "graphml"):
        assert f"{len(wanted):,}" in run("export", what, "-o", tmp_path / f"out.{extension}", *diary).stderr

    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    lines = list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    for rows in (table, lines):
        assert [tuple(row[name] for name in NAMES[what]) for row in rows] == wanted

    graph = ElementTree.parse(tmp_path / "out.graphml")
    labels = {node.get("id"): node.findtext("*[@key='node_label']") for node in graph.findall(".//{*}node")}
    edges = [(labels[edge.get("source")], labels[edge.get("target")]) for edge in graph.findall(".//{*}edge")]
    assert (edges or [(label,) for label in labels.values()]) == wanted


def test_chains_take_the_filters_of_the_chains_command(run, diary):
    filters = ("--season", "summer", "--as-of", "2023-12", "--limit", 4, *diary)
    assert run("export", "chains", *filters).rows == run("chains", *filters, "--format", "json").rows != []


def test_the_option_outranks_the_extension_which_outranks_the_variable(run, diary, tmp_path):
    path, env = tmp_path / "out.csv", {"SAIJIKI_FORMAT": "table"}
    run("export", "chains", "-o", path, *diary, env=env)
    assert path.read_bytes().startswith(b"\xef\xbb\xbffirst,then,")
    run("export", "chains", "-o", path, "--format", "json", *diary, env=env)
    assert path.read_bytes().startswith(b'{"first"')
    assert run("export", "chains", *diary, env=env).stdout.split()[:2] == ["first", "then"]


def test_a_failed_export_leaves_the_earlier_file(start, diary, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    process = start(
        *("export", "chains", "-o", "out.csv", *diary),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (process.communicate()[1], process.returncode) == ("Error: cannot write out.csv: File too large\n", 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_missing_folder_gets_one_line(run, diary, tmp_path):
    assert "cannot write" in run("export", "chains", "-o", tmp_path / "no" / "out.csv", *diary, status=1).stderr
