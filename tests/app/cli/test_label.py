import json
import os
import pty
import select
import termios

import openpyxl
import pytest

SNOW = ("雪が積もる", "雪かきをする")
ROWS = [["first", "then", "class"], [*SNOW, "none"], ["窓を閉める", "冷房をつける", "all-year"]]


def listed(run, store):
    return {(row["first"], row["then"]): row for row in run("chains", *store, "--format", "json").rows}


def exported(run, store):
    return [[row["first"], row["then"], row["class"]] for row in run("label", "--export", *store).rows]


def test_a_label_decides_the_class_at_once_and_can_be_taken_back(run, own_diary):
    run("label", "雪が積もった", "雪かきをした", "春", *own_diary)
    chain = listed(run, own_diary)[SNOW]
    assert (chain["class"], chain["labelled"]) == ("spring", True)
    run("label", *SNOW, "none", *own_diary)
    assert SNOW not in listed(run, own_diary)
    for class_ in ("spring", "winter"):
        run("label", "--undo", *SNOW, *own_diary)
        assert listed(run, own_diary)[SNOW]["class"] == class_
    assert "not labelled" in run("label", "--undo", *SNOW, *own_diary, status=1).stderr
    assert "not an event" in run("label", "雪", "雪かきをする", "winter", *own_diary, status=1).stderr
    assert "has not seen" in run("label", "量子を測る", "猫が死ぬ", "all-year", *own_diary).stderr
    assert exported(run, own_diary) == [["量子を測る", "猫が死ぬ", "all-year"]]


def test_a_cause_is_labelled_apart_from_chains(run, own_diary):
    run("label", "--cause", "積雪", "遅延", "none", *own_diary)
    run("label", *SNOW, "winter", *own_diary)
    assert [row["kind"] for row in run("label", "--export", *own_diary).rows] == ["chain", "cause"]
    assert [row["first"] for row in run("label", "--export", "--cause", *own_diary).rows] == ["積雪"]


def joined(separator, rows=ROWS):
    return "".join(separator.join(row) + "\r\n" for row in rows)


OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
JAPANESE = [
    ["ラベルの一覧", "", ""],
    [],
    ["前件", "後件", "季節"],
    [*SNOW, "なし"],
    ["", "", ""],
    [*ROWS[2][:2], "通年"],
]
FILES = {
    "a.jsonl": "\n".join(map(json.dumps, OBJECTS)).encode(),
    "a.json": json.dumps(OBJECTS, indent=2).encode(),
    "a.csv": joined(",").encode("utf-8-sig"),
    "a.tsv": joined("\t").upper().encode("utf-16"),
    "excel.csv": joined(",", JAPANESE).encode("cp932"),
}


@pytest.mark.parametrize("name", [*FILES, "a.xlsx"])
def test_labels_come_from_a_file(run, fresh, tmp_path, name):
    if name in FILES:
        (tmp_path / name).write_bytes(FILES[name])
    else:
        book = openpyxl.Workbook()
        for row in JAPANESE:
            book.active.append(row)
        book.save(tmp_path / name)
    assert "Imported 2 labels" in run("label", "--file", tmp_path / name, *fresh).stderr
    assert exported(run, fresh) == ROWS[1:]


@pytest.mark.parametrize("format_", ["json", "csv"])
def test_exported_labels_teach_another_store_before_its_posts(run, sample, fresh, format_):
    run("label", "--file", "-", *fresh, input=FILES["a.jsonl"])
    other = (*fresh[:-1], fresh[-1] + "-other")
    run("label", "--file", "-", *other, input=run("label", "--export", "--format", format_, *fresh).stdout_bytes)
    run("replay", sample, *other)
    chains = listed(run, other)
    assert SNOW not in chains and chains["窓を閉める", "冷房をつける"]["class"] == "all-year"


def test_only_the_label_column_of_an_edited_export_is_read(run, fresh):
    rows = [
        [*ROWS[0], "label"],
        [*SNOW, "winter", "none"],
        [*ROWS[2], ""],
        [*ROWS[2], "hot"],
        ["窓", *ROWS[2][1:], "夏"],
    ]
    messages = run("label", "--file", "-", *fresh, input=joined(",", rows), status=1).stderr
    assert "<stdin>:4: 'hot' is not one of" in messages and "<stdin>:5: '窓' is not an event" in messages
    assert "1 skipped with no class, 2 rejected" in messages
    assert exported(run, fresh) == [ROWS[1]]


def test_a_table_without_a_header_is_refused(run, fresh):
    assert "first, then, class" in run("label", "--file", "-", *fresh, input=joined(",", ROWS[1:]), status=1).stderr


@pytest.mark.parametrize(("options", "key", "class_"), [([], "４", "winter"), (["--cause"], "4y", "cause")])
def test_the_keyboard_loop(run, start, own_diary, options, key, class_):
    keyboard, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    process = start("label", *options, *own_diary, stdin=terminal, stdout=terminal)

    def press(keys):
        """The pair that is asked about next."""
        os.write(keyboard, keys.encode())
        screen = b""
        while b"[q] quit" not in screen:
            assert select.select([keyboard], [], [], 120)[0], screen.decode()
            screen += os.read(keyboard, 4096)
        assert "The model says" in screen.decode()
        heading = next(line for line in screen.decode().splitlines() if " → " in line)
        return heading.removeprefix("\x1b[1m").removesuffix("\x1b[0m").split(" → ")

    first = press("")
    second = press("1")
    assert press("u") == first
    assert press(key) == second
    third = press("s")
    press("0\x1b[1;5A")
    os.write(keyboard, b"q")
    assert "Recorded 2 labels" in process.communicate()[1]
    assert termios.tcgetattr(terminal) == before
    os.close(keyboard)
    os.close(terminal)
    assert exported(run, own_diary) == [[*first, class_], [*third, "none"]]
