import pytest

POST = "---\ndate: 2024-08-31\n---\n雨\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", POST),
        ("a.md", "\ufeff" + POST.replace("\n", "\r\n")),
        ("a.md", "+++\ndate = 2024-08-31T00:00:00+09:00\n[extra]\ndraft = true\n+++\n雨"),
        ("a.md", '{"date": "2024-08-31"}\n雨'),
        ("a.md", "---\ntitle: 題: 副題\ndate: 2024-08-31\n---\n雨"),
        ("a.md", "---\ntags: [a, b]\nupdated: 2025-01-01\ncreated: 2024/8/31\n---\n雨"),
        ("2020-01-01-a.md", POST),
        ("2024-08-31-a.md", "雨"),
        ("2024-08-31-a.markdown", "---\npublished: true\n---\n雨"),
        ("20240831.md", "雨"),
        ("2024/08/31.md", "雨"),
        ("2024/08/31/a.md", "雨"),
        ("2024-08-31-a/index.md", "雨"),
    ],
)
def test_where_the_date_is(read_file, name, content):
    result = read_file(content, name)
    assert (result.texts, result.dates) == (["雨"], ["2024-08-31T00:00"])


@pytest.mark.parametrize("name", ["a.md", "backup-2024-08-31/a.md", "20240831/a.md", "2024/08/10-tips.md"])
def test_a_date_is_not_guessed(read_file, name):
    assert read_file("---\ntitle: 題\n---\n雨", name).rejected[0].endswith(".md:1: no date")


def test_a_time_with_no_zone_is_japan_time_though_yaml_says_utc(read_file):
    assert read_file("---\ndate: 2024-08-31 20:00:00\n---\n雨").dates == ["2024-08-31T20:00"]


def test_a_site_gives_its_posts_once_under_one_source(read_folder):
    files = {
        "_config.yml": "title: 日記",
        "package.json": "{}",
        "_posts/a.md": POST,
        "_posts/2024-08-31-b.html": "---\n---\n<p>雪</p>",
        "_posts/c.md": POST.replace("---\n雨", "published: false\n---\n内緒"),
        "_posts/d.md": "+++\ndraft = true\n+++\n内緒",
        "_posts/e.md": POST.replace("---\n雨", "title: a: b\ndraft: yes\n---\n内緒"),
        "_drafts/f.md": POST,
        "_site/a.md": POST,
        "docs/README.md": "説明",
    }
    result = read_folder({f"hana/{name}": content for name, content in files.items()})
    assert (result.texts, result.sources, result.rejected) == (["雪", "雨"], ["hana"] * 2, [])
    assert result.skipped == {"draft": 4, "page": 1}


def test_a_folder_counts_once_under_any_name(read_folder):
    one, other = (read_folder({f"{name}/a.md": POST}, name) for name in ("one", "other"))
    assert (one.sources, other.sources) == (["one"], ["other"])
    assert one.identities == other.identities


def test_front_matter_that_is_not_closed_is_not_taken_for_prose(read_file):
    assert "not closed" in read_file("---\ndraft: true\n内緒", "2024-08-31-a.md").rejected[0]


def test_a_hugo_section_can_be_a_draft(read_folder):
    files = {
        "config/_default/hugo.toml": "",
        "data/links.json": "{}",
        "content/profile.md": "---\ntitle: 私\n---\n紹介",
        "content/memo/_index.md": "---\ncascade:\n  draft: true\n---\n",
        "content/memo/2024/a.md": POST.replace("雨", "内緒"),
        "content/memo/b.md": POST.replace("---\n雨", "draft: false\n---\n雪"),
        "content/posts/c.md": POST,
    }
    result = read_folder(files)
    assert (result.texts, result.rejected, result.skipped) == (["雪", "雨"], [], {"page": 1, "draft": 2})


def test_a_hexo_site(read_folder):
    files = {
        "package.json": "{}",
        "source/_posts/a.md": POST[4:],
        "source/_posts/b.md": "title: 題\ndraft: true\n---\n内緒",
    }
    result = read_folder(files)
    assert (result.texts, result.rejected, result.skipped) == (["雨"], [], {"draft": 1})


@pytest.mark.parametrize(
    "top",
    [
        "<!-- メモ -->\n---\ndraft: true\n---",
        "----\ndraft: true\n----",
        "---\ntitle: 題\n\tdraft: true\n---",
        "---\nwip: &w true\n---",
        "---\nold: &old true\ndraft: *old\n---",
        "Title: 題\nStatus: draft\n",
        "+++\n[params]\npassword = 'a'\n+++",
        "---\nbuild: {render: never}\n---",
        "---\nheadless: true\n---",
        "---\nexpiryDate: 2024-09-01\n---",
    ],
)
def test_other_ways_to_keep_a_post_off_the_site(read_file, top):
    result = read_file(f"{top}\n内緒", "2024-08-31-a.md")
    assert (result.texts, result.skipped.total()) == ([], 1)


def test_prose_between_two_rules_is_not_front_matter(read_file):
    assert read_file("---\n雨が降った\n\n---\n雪", "2024-08-31-a.md").texts == ["雨が降った\n雪"]


def test_each_file_of_a_folder_has_its_own_encoding_and_its_own_faults(read_folder):
    text = "朝から暑かったので、窓を閉めて冷房をつけた。"
    post = POST.replace("雨", text)
    encodings = ["utf-8", "cp932", "euc_jp", "iso2022_jp", "utf-16", "utf-8-sig"] * 25
    files = {f"{n:03}.md": post.encode(encoding) for n, encoding in enumerate(encodings)}
    result = read_folder(
        files | {"070a.md": post.encode() + b"\xff\xff\n", "071a.md": "", "long.md": post + " " * 10**6}
    )
    assert (result.texts, result.skipped) == ([text] * 151, {"empty": 1})
    assert [cause[:9] for cause in result.rejected] == ["070a.md:1"]
