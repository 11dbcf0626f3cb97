import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest
from backports import zstd

from saijiki.models.errors import SaijikiError
from saijiki.streams.readers import read, unpacking

LINE = '{"timestamp": "2024-08-31", "text": "窓を閉めた"}\n'.encode()


def zipped(data, more=()):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in [("日記/a.jsonl", data), *more]:
            archive.writestr(name, content)
    return file.getvalue()


def tarred(data):
    file, member = io.BytesIO(), tarfile.TarInfo("./a.jsonl")
    member.size = len(data)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, zipped, tarred]


@pytest.mark.parametrize("outer", PACKERS)
@pytest.mark.parametrize("inner", [bytes, gzip.compress, zipped])
def test_packed_files(read_file, outer, inner):
    result = read_file(outer(inner(LINE)))
    assert (result.texts, result.rejected) == (["窓を閉めた"], [])


def test_a_zip_is_read_like_a_folder(read_file):
    more = [("__MACOSX/._a.jsonl", b"\0"), ("a.png", b"\x89PNG"), ("README", "説明"), ("b.jsonl", LINE + b"{")]
    result = read_file(zipped(LINE, more))
    assert (len(result.texts), result.skipped) == (2, {"other-file": 1})
    assert result.rejected[0].startswith("b.jsonl:2: not valid JSON")


def test_a_download_that_is_cut_short_keeps_what_came_before(read_file):
    result = read_file(gzip.compress(LINE * 1000)[:-20])
    assert len(result.texts) > 500
    assert ["cut short" in message for message in result.rejected] == [True]


def test_limits_of_nesting_and_expansion(read_file, monkeypatch):
    data = LINE
    for _ in range(unpacking.MAX_NESTING + 1):
        data = gzip.compress(data)
    assert "levels deep" in read_file(data).rejected[0]
    monkeypatch.setattr(unpacking, "FREE_EXPANSION", 1 << 20)
    assert "expands to over" in read_file(bz2.compress(LINE + b" " * (4 << 20))).rejected[-1]


def test_paths_are_checked_before_anything_is_read(tmp_path):
    with pytest.raises(SaijikiError, match="no such file"):
        read([tmp_path / "missing"])
    with pytest.raises(SaijikiError, match="no file that could hold posts"):
        read([tmp_path])


def test_progress_ends_at_the_total(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(LINE))
    (tmp_path / "b.jsonl").write_bytes(LINE)
    (tmp_path / "loop").symlink_to(tmp_path)
    calls = []
    assert len(list(read(tmp_path, progress=lambda *call: calls.append(call)))) == 2
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1] > 0


def test_months_and_source_apply_to_every_post(read_file):
    result = read_file(LINE + LINE.replace(b"-08-", b"-07-"), first_month=2024 * 12 + 7, source="はな")
    assert (result.sources, result.skipped) == (["はな"], {"out-of-range": 1})


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_a_damaged_file_never_raises(read_file, pack):
    chance, whole = random.Random(1), pack(LINE * 3)
    for _ in range(20):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        result = read_file(bytes(data))
        assert result.posts or result.rejected or result.skipped


def test_a_tar_of_a_site_is_read_like_its_folder(read_folder, tmp_path):
    post = "---\ndate: 2024-08-31\n---\n"
    files = {
        "hugo.toml": "",
        "public/copy.jsonl": LINE,
        "content/a.md": f"{post}雨",
        "content/memo/_index.md": "+++\n[cascade]\ndraft = true\n+++\n",
        "content/memo/2024/b.md": f"{post}内緒",
    }
    folder = read_folder({f"site/{name}": content for name, content in files.items()}, "site")
    with tarfile.open(tmp_path / "site.tgz", "w:gz") as archive:
        archive.add(tmp_path / "site", "site")
    packed = read_folder({}, "site.tgz")
    assert (packed.texts, packed.identities, packed.skipped) == (["雨"], folder.identities, folder.skipped)
