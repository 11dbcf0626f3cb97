"""The dashboard in a real browser."""

import re
from dataclasses import asdict

import pytest
from playwright.sync_api import expect
from rig import free_port

from saijiki.agents.chains import ChainStudy
from saijiki.streams.feeds.state import Health

CHAIN = "/chain?first=窓を閉める&then=冷房をつける"
# Each view, and some text that only its data can put on it.
VIEWS = {
    "/": "冷房をつける",
    "/chains?season=summer": "冷房をつける",
    "/search?q=れいぼう": "窓を閉める",
    "/event?text=冷房を点けた": "窓を閉める",
    CHAIN: "2024-08-28",
    "/causes?noun=停電": "落雷",
    "/cause?cause=落雷&effect=停電": "202",
    "/drift?as_of=2023-08": "2022",
    "/label": "%",
    "/health": "550",
}
MARKUP = '<img src=x onerror="alert(1)"><b>太字</b>&amp;'


def settled(page):
    expect(page.locator("main .region").first).to_be_attached()
    expect(page.locator('[aria-busy="true"], .loading')).to_have_count(0)
    return page.locator("main")


@pytest.mark.parametrize(("locale", "width"), [("en-US", 1280), ("ja-JP", 360)])
def test_every_view_shows_its_data_fits_the_screen_and_downloads(visit, site, locale, width):
    page = visit(site, locale=locale, viewport={"width": width, "height": 800})
    for path, text in VIEWS.items():
        page.goto(path)
        shown = settled(page).inner_text()
        assert text in shown and not re.search(r"undefined|NaN|null|\[object|false", shown), path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator(".failure").count() == 0, path
        if locale == "ja-JP":
            assert not re.search("[a-z]{2} [a-z]{2}", re.sub("saijiki .*", "", shown)), path
            continue
        assert page.locator("section:has(> .scrolls, > table, > .chain-list):not(:has(.csv))").count() == 0, path
        for href in page.locator("a.csv").evaluate_all("links => links.map(link => link.href)"):
            assert site.get(href).headers["content-type"].startswith("text/csv"), href


def test_every_feature_has_a_japanese_name(visit, site):
    study = ChainStudy(site.almanac.store)
    model, pairs = study.classifier, study.pairs
    asked = model.chain_features(pairs), model.event_features(pairs.first), model.season_features(pairs).features()
    names = [name for features in asked for name in (*features.names, *features.slots)]
    translate = "async names => names.map((await import('/static/features.js')).featureName)"
    japanese = visit(site, "/health?lang=ja").evaluate(translate, names)
    assert [name for name in japanese if re.search("[a-z]", name)] == [], "add them to static/features.js"


def test_the_current_season_comes_first(visit, site):
    page = visit(site)
    expect(page.locator(".season h2")).to_have_text(["冬", "春", "夏", "秋"])
    page.goto("/?as_of=2023-08")
    expect(page.locator(".season h2")).to_have_text(["夏", "秋", "冬", "春"])
    page.get_by_role("link", name="Back to the present").click()
    expect(page.locator(".season h2").first).to_have_text("冬")


def test_a_reader_searches_walks_the_graph_and_comes_back(visit, site):
    page = visit(site, "/?lang=ja")
    settled(page)
    page.keyboard.press("/")
    page.keyboard.type("れいぼう")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="冷房をつける", exact=True).press("Enter")
    page.locator(".graph .before").get_by_role("link", name="窓を閉める").click()
    expect(page.locator(".graph .centre")).to_have_text("窓を閉める")
    page.go_back()
    expect(page.locator(".graph .centre")).to_have_text("冷房をつける")
    assert "lang=ja" in page.url
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("heading", name="Before and after")).to_be_visible()


def test_the_slider_goes_back_a_month_and_into_the_address(visit, site):
    page = visit(site, "/drift")
    expect(page.locator("output")).to_have_text("December 2024")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_role("heading", name="From November 2023 to November 2024")).to_be_visible()
    expect(page.locator(".season h2").first).to_have_text("秋")
    expect(page.get_by_role("slider")).to_be_focused()
    assert page.url.endswith("as_of=2024-11")


def test_every_change_of_one_kind_can_be_paged_through(visit, site):
    appeared = [change.then for change in site.almanac.drift("2019-12", "2024-12")]
    page = visit(site, "/drift?span=60")
    page.get_by_role("link", name=f"All {len(appeared)} →").click()
    page.get_by_role("link", name="Next →").click()
    expect(page.locator("section", has_text="From December 2019").locator("li")).to_contain_text(appeared[20:40])
    page.get_by_role("link", name="Every kind of change").click()
    expect(page.locator(".season")).to_have_count(4)


@pytest.mark.parametrize(
    "path", ["/event", "/event?text=雪", "/chain", "/chain?first=雪が降る", "/cause", "/?as_of=いつ"]
)
def test_a_broken_address_is_explained_in_japanese(visit, site, path):
    page = visit(site, path, locale="ja-JP")
    expect(page.locator(".failure").first).to_be_visible()
    assert not re.search("[a-z]{4}|NaN", page.locator("main").inner_text() + page.title().replace("saijiki", ""))


def test_published_posts_change_open_pages_without_a_reload(visit, own_site):
    drift, chain = visit(own_site, "/drift"), visit(own_site, "/chain?first=雪が降る&then=雪だるまを飾る")
    expect(chain.locator(".failure")).to_contain_text("雪だるまを飾る")
    settled(drift)
    for page in (drift, chain):
        page.evaluate("window.neverReloaded = true")
    posts = [
        {
            "timestamp": f"{2022 + n % 3}-01-1{n}",
            "source": f"日記{n}",
            "text": f"{n}時に雪が降ったので、雪だるまを飾った。",
        }
        for n in range(9)
    ]
    own_site.post("/api/posts", json=posts).raise_for_status()
    expect(chain.locator(".facts dd").first).to_have_text("9")
    expect(drift.locator("section", has_text="As it happens").locator("li", has_text="雪だるまを飾る")).to_contain_text(
        "Appeared"
    )
    expect(drift.locator("#pulse")).to_contain_text("559 posts")
    assert drift.evaluate("window.neverReloaded") and chain.evaluate("window.neverReloaded")


def test_a_label_changes_a_class_on_every_open_page(visit, own_site):
    chain, winter = visit(own_site, CHAIN), visit(own_site, "/chains?season=winter")
    expect(chain.locator(".verdict .badge")).to_have_text("Summer")
    expect(settled(winter)).not_to_contain_text("冷房をつける")
    chain.get_by_role("button", name="Winter").press("Enter")
    expect(chain.locator(".verdict")).to_contain_text("Listed as winter, by your label")
    expect(chain.get_by_role("button", name="Winter")).to_be_focused()
    expect(winter.locator("main")).to_contain_text("冷房をつける")
    chain.get_by_role("button", name="Undo").click()
    expect(chain.locator(".verdict .badge")).to_have_text("Summer")


def test_labelling_by_keyboard_with_undo(visit, own_site):
    first, skipped, third, fourth = own_site.almanac.questions(4)
    page = visit(own_site, "/label")
    expect(page.locator(".question")).to_contain_text(first.then)
    page.keyboard.type("ys04uu5")  # Faster than the server answers.
    expect(page.locator(".question")).to_contain_text(fourth.then)
    expect(page.locator(".chain-list li")).to_contain_text([re.compile(f"{third.then}All year"), first.then])
    labels = [(label.then, label.class_) for label in own_site.almanac.labels()]
    assert labels == [(first.then, first.class_), (third.then, "all-year")]
    expect(page.locator(".facts dd").first).to_have_text(f"{own_site.almanac.learning().accuracy:.0%}")
    page.keyboard.type("uu")
    expect(page.locator(".question")).to_contain_text(skipped.then)


def test_a_cause_is_labelled_by_keyboard_and_undone_on_its_page(visit, own_site):
    [question] = own_site.almanac.questions(1, kind="cause")
    page = visit(own_site, "/label?kind=cause")
    expect(page.locator(".question")).to_contain_text(question.then)
    page.keyboard.press("0")
    page.locator(".chain-list a").click()
    expect(page.get_by_role("button", name="Not a cause", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Not a cause", pressed=False)).to_be_visible()
    assert own_site.almanac.labels() == []


def test_a_refused_label_keeps_its_pair_on_show(visit, site, serve):
    [question] = site.almanac.questions(1)
    page = visit(serve(site.almanac, read_only=True), "/label")
    expect(page.locator(".question")).to_contain_text(question.then)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("read-only")
    expect(page.locator(".question")).to_contain_text(question.then)


def test_a_post_full_of_markup_shows_as_text(visit, blank):
    urls = ["javascript:alert(1)", "data:text/html,<b>", 'https://diary.example/"><b>']
    texts = [f"例は{MARKUP}𠮷{n}、窓を閉めて冷房をつけた。" for n in range(3)]
    posts = [{"timestamp": "2024-08-01", "text": text, "url": url} for text, url in zip(texts, urls, strict=True)]
    blank.post("/api/posts", json=[*posts, {"timestamp": MARKUP, "text": "雨が降る。"}])
    blank.almanac.store.notes("feeds").put("diary", asdict(Health(MARKUP, last_error=MARKUP, failures=1)))
    examples = blank.almanac.pair("窓を閉める", "冷房をつける").examples
    page = visit(blank, CHAIN)
    expect(page.locator("blockquote")).to_have_text([example.text for example in examples])
    assert len(examples) == 3 and all("<b>太字</b>" in example.text for example in examples)
    expect(page.locator("blockquote").first.locator("mark")).to_have_text(["窓", "閉め", "冷房", "つけた"])
    assert page.locator(".example a").evaluate_all("links => links.map(link => link.host)") == ["diary.example"]
    for path in (CHAIN, "/health", f"/search?q={MARKUP}", f"/event?text={MARKUP}"):
        page.goto(path)
        expect(settled(page)).to_contain_text("<b>太字</b>")
        assert page.locator("main img, main b").count() == 0


def test_health_and_metrics_show_kafkas_lag(visit, blank):
    note = {"topic": "saijiki.posts", "checked": "2024-08-01T12:00:00+09:00", "extents": [["one/posts/0", 0, 1234]]}
    blank.almanac.store.notes("partitions").put("one/posts", note)
    row = visit(blank, "/health").get_by_role("row").filter(has_text="saijiki.posts / 0")
    expect(row.get_by_role("cell")).to_contain_text(["Is a worker running?", "1,234", "0"])
    assert 'saijiki_kafka_lag{partition="0",topic="saijiki.posts"} 1234.0' in blank.get("/metrics").text


def test_an_empty_store_says_what_to_do_and_fills_by_itself(visit, blank):
    page = visit(blank)
    for path in ("/chains", "/causes", "/label", "/search", "/drift", "/health", "/"):
        page.goto(path)
        expect(settled(page).locator(".empty, .welcome").first).to_be_visible()
    expect(page.locator("main")).to_contain_text("saijiki replay PATH")
    blank.almanac.add([{"timestamp": "2024-08-01", "text": "窓を閉めて冷房をつけた。"}])
    expect(page.locator("h1")).to_contain_text("August 2024")
    expect(page.locator("main")).to_contain_text("Too few months")


def test_a_page_says_when_it_is_cut_off_and_catches_up_afterwards(visit, diary, serve):
    port = free_port()
    own_site = serve(diary, port=port)
    page = visit(own_site, CHAIN)
    expect(page.locator("#pulse")).to_contain_text("Live")
    settled(page)
    own_site.stop()
    expect(page.locator("#offline")).to_contain_text("saijiki serve")
    expect(page.locator(".verdict .badge")).to_have_text("Summer")
    own_site.almanac.label("窓を閉める", "冷房をつける", "autumn")
    serve(port=port)
    expect(page.locator(".verdict .badge")).to_have_text("Autumn")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_reader_signs_in_with_the_token(visit, site, serve):
    page = visit(serve(site.almanac, token="a-long-secret-for-the-tests"), CHAIN)
    page.get_by_label("Token").fill("a-guess")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the token.")
    page.get_by_label("Token").fill("a-long-secret-for-the-tests")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict .badge")).to_have_text("Summer")
    expect(page.locator("#pulse")).to_contain_text("Live")
