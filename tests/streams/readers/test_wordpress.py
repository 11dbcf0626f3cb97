def export(*items):
    return f"""<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/">
    <channel><link>https://a.example</link>{"".join(items)}</channel></rss>"""


def item(body="雨", kind="post", status="publish", utc="2024-08-31 15:30:00", more=""):
    return f"""<item>{more}<content:encoded><![CDATA[{body}]]></content:encoded><wp:post_type>{kind}</wp:post_type>
    <wp:status>{status}</wp:status><wp:post_date>2024-08-03 10:00:00</wp:post_date>
    <wp:post_date_gmt>{utc}</wp:post_date_gmt></item>"""


def test_only_public_posts_are_read(read_file):
    result = read_file(
        export(
            item(more="<wp:comment><wp:comment_content>他人</wp:comment_content></wp:comment>"),
            *(item(kind=kind) for kind in ("page", "attachment", "nav_menu_item")),
            *(item(status=status) for status in ("draft", "future", "private", "trash")),
            item(more="<wp:post_password>0</wp:post_password>"),
        )
    )
    assert (result.texts, result.sources) == (["雨"], ["a.example"])
    reasons = ["comment", "page", "attachment", "menu", "draft", "scheduled", "private", "deleted", "protected"]
    assert result.skipped == dict.fromkeys(reasons, 1)


def test_a_control_character_in_one_title_costs_nothing(read_file):
    assert read_file(export(item(more="<title>題\x1c</title>"), item("雪"))).texts == ["雨", "雪"]


def test_the_date_in_utc_is_used_where_there_is_one(read_file):
    assert read_file(export(item(), item(utc="0000-00-00 00:00:00"))).dates == ["2024-09-01T00:30", "2024-08-03T10:00"]


def test_shortcodes_are_dropped_and_other_brackets_kept(read_file):
    body = '[caption id="1"]<img>[/caption][追記]雨\n\n[gallery][code lang="c"]int a;[/code]雪'
    assert read_file(export(item(body))).texts == ["[追記]雨\n雪"]
