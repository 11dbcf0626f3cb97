"""The permalinks here are those that Hugo 0.111 and Jekyll 4.3 give."""

import pytest

DATE = "date: 2024-08-31T23:30:00+09:00"
BLOG = "https://hana.example"


def post(matter, text="雨"):
    return f"---\n{matter}\n---\n{text}"


@pytest.mark.parametrize(
    ("settings", "name", "matter", "path"),
    [
        ("", "posts/My Post_1.md", "", "/posts/my-post_1/"),
        ("", "日記/b/index.md", "", "/日記/b/"),
        ("", "posts/2024/c.md", "slug: Natsu Desu", "/posts/2024/natsu-desu/"),
        ("", "posts/a.md", "url: /articles/D.html", "/articles/D.html"),
        ("permalinks.posts = '/:year/:day/:slug/'", "posts/a.md", "title: 夏の 日記！", "/2024/31/夏の-日記/"),
        ("permalinks.page.posts = '/:month/:filename'", "posts/a.md", "publishDate: 2024-09-02", "/08/a/"),
        ("disablePathToLower = true", "posts/A.md", "", "/posts/A/"),
        ("permalinks.posts = '/:weekday/:slug/'", "posts/a.md", "", None),
        ("uglyURLs = true", "posts/a.md", "", None),
        ("[languages.ja]\n[languages.en]", "posts/a.md", "", None),
    ],
)
def test_hugo(read_folder, settings, name, matter, path):
    files = {"hugo.toml": f"baseURL = '{BLOG}/'\n{settings}", f"content/{name}": post(f"{DATE}\n{matter}")}
    result = read_folder(files)
    assert ([post.url for post in result.posts], result.sources) == ([path and BLOG + path], ["hana.example"])


@pytest.mark.parametrize(
    ("settings", "name", "matter", "path"),
    [
        ("", "_posts/2024-08-31-夏の 日記！.md", "categories: Diary 夏", "/diary/夏/2024/08/31/夏の-日記.html"),
        ("permalink: pretty\nbaseurl: /b", "x/_posts/2024-8-3-a.md", "categories: [Y]", "/b/x/y/2024/08/03/a/"),
        ("permalink: /:i_month/:slug/", "_posts/2024-08-31-a.md", "slug: Other Name", "/8/other-name/"),
        ("timezone: Asia/Tokyo", "_posts/2024-08-31-a.md", "date: 2024-08-31 20:00:00", "/2024/09/01/a.html"),
        ("defaults: [{values: {permalink: '/p/:title/'}}]", "_posts/2024-08-31-a.md", "", "/p/a/"),
        ("", "_posts/2024-08-31-a.md", "date: 2024-09-01 01:00:00 +0900", None),  # It depends on the builder's zone.
        ("new_post_name: ':title.md'", "source/_posts/2024-08-31-a.md", "", None),  # Hexo
    ],
)
def test_jekyll(read_folder, settings, name, matter, path):
    result = read_folder({"_config.yml": f"url: {BLOG}\n{settings}", name: post(matter)})
    assert [post.url for post in result.posts] == [path and BLOG + path]


@pytest.mark.parametrize("start", ["hana", "hana/content/posts", "hana/content/posts/夏.md"])
def test_a_post_is_the_same_as_in_its_feed_however_it_is_reached(read_folder, read_file, start):
    files = {"hana/config/_default/hugo.yaml": f"baseURL: {BLOG}/", "hana/content/posts/夏.md": post(DATE)}
    item = (
        f"<item><link>{BLOG}/posts/%E5%A4%8F/</link><pubDate>2024-08-31</pubDate><description>雨…</description></item>"
    )
    site, feed = read_folder(files, start), read_file(f"<rss><channel><link>{BLOG}/</link>{item}</channel></rss>")
    assert (site.identities, site.sources) == (feed.identities, ["hana.example"])


@pytest.mark.parametrize("address", ["https://example.org/", "http://localhost:1313/", "/", "{{ nonsense"])
def test_an_address_left_from_a_template_names_nothing(read_folder, address):
    result = read_folder({"hana/hugo.toml": f"baseURL = '{address}'", "hana/content/posts/a.md": post(DATE)})
    assert (result.posts[0].url, result.sources) == (None, ["hana"])


def test_posts_with_one_slug_each_count(read_folder):
    files = {f"content/posts/{n}.md": post(f"{DATE}\nslug: a", text) for n, text in enumerate("雨雪")}
    assert len(set(read_folder(files | {"hugo.toml": f"baseURL = '{BLOG}'"}).identities)) == 2


def test_what_the_settings_keep_off_the_site_is_left_out(read_folder):
    files = {
        "j/_config.yml": "defaults:\n- scope: {path: _posts/memo}\n  values: {published: false}",
        "j/_posts/memo/2024-08-31-a.md": post("", "内緒"),
        "j/_posts/2024-08-31-b.md": post(""),
        "h/hugo.toml": f"baseURL = '{BLOG}'",
        "h/content/posts/a/index.md": post(DATE, "雪"),
        "h/content/posts/a/memo.md": post(DATE, "内緒"),
    }
    result = read_folder(files)
    assert (result.texts, result.skipped) == (["雪", "雨"], {"draft": 1, "attachment": 1})
