import csv
import io
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.tables import read_csv

CLEAN = 'timestamp,text\n2024-08-03,窓を閉めた①\n2024-12-01,"雪が降った,\n""寒い"""\n'


@pytest.mark.parametrize(
    "content",
    [
        '私の日記,\r\n,\r\n日付,本文\r\n2024/8/3,窓を閉めた①\r\n,\r\n2024/12/1,"雪が降った,\n""寒い"""\r\n'.encode(
            "cp932"
        ),
        '投稿日\t内容\r\n令和6年8月3日\t窓を閉めた①\r\n2024年12月1日\t"雪が降った,\r\n""寒い"""\r\n'.encode("utf-16"),
        'sep=;\n Text ;DATE\n窓を閉めた①;2024-08-03\n"雪が降った,\n""寒い""";2024-12-01'.encode("utf-8-sig"),
        '年,月,日,本文（必須）\n2024,8,3,窓を閉めた①,,\n年,月,日,本文（必須）\n2024,12,1,"雪が降った,\n""寒い"""\n',
    ],
)
def test_a_table_as_people_save_it_equals_the_clean_one(read_file, content):
    result = read_file(content)
    assert (result.posts, result.rejected) == (read_file(CLEAN).posts, [])
    assert result.texts == ["窓を閉めた①", '雪が降った,\n"寒い"']


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('雨,;\t"\n|', max_size=8).map("あ{}ん".format), max_size=5), st.sampled_from(",\t;|"))
def test_any_text_that_a_csv_writer_wrote_comes_back(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("date", "text"), *(("2024-08-03", text) for text in texts)])
    assert [post.text for post in read_csv(Archive.of_bytes(file.getvalue().encode()))] == texts


def test_a_stray_quote_or_separator_costs_only_its_row(read_file):
    rows = ['"開いたまま', "雨", "一,二", '"暑い"と言った', '"雪"']
    result = read_file("date,text\n" + "".join(f"2024-08-03,{row}\n" for row in rows))
    assert result.texts == ["雨", '"暑い"と言った', "雪"]
    assert [message[:16] for message in result.rejected] == ["f:2: a quote in ", "f:4: the header "]


def test_time_status_and_author_columns(read_file):
    result = read_file("日付,時刻,投稿者,公開状態,本文\n2024/8/3,20:05,はな,公開,雨\n2024/8/4,,はな,非公開,内緒\n")
    assert (result.dates, result.sources, result.skipped) == (["2024-08-03T20:05"], ["はな"], {"private": 1})


def test_unknown_columns_are_listed_and_can_be_named_or_numbered(read_file):
    table = "日付,感想\n2024/8/3,雨\n"
    assert read_file(table).rejected == [
        "f: no text column: name it with --text-column; the columns seem to be: 日付, 感想"
    ]
    assert read_file(table, columns={"text": "感想"}).texts == ["雨"]
    assert read_file("2024/8/3,雨\n", columns={"timestamp": "1", "text": "2"}).texts == ["雨"]


def test_the_date_of_an_edit_is_not_taken_for_the_date_of_a_post(read_file):
    assert "no date column" in read_file("更新日,本文\n2024/8/3,雨\n").rejected[0]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_workbook(read_file):
    header = ["日付", "時刻", "本文"]
    rows = [
        ["日記"],
        [],
        header,
        [date(2024, 8, 3), time(20, 5), "雨_x000D_\n風"],
        [45535, None, "雷"],
        [2024, None, "?"],
    ]
    more = [header, [datetime(2024, 12, 1, 8), None, "雪"]]
    result = read_file(workbook(notes=[["説明"]], summer=rows, winter=more, hidden=more))
    assert result.texts == ["雨\n風", "雷", "雪"]
    assert result.dates == ["2024-08-03T20:05", "2024-08-31T00:00", "2024-12-01T08:00"]
    assert [message[:11] for message in result.rejected] == ["f:summer:6:"]


def test_parquet(read_file):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    dates = pyarrow.array([1725102000_000000001] * 2, pyarrow.timestamp("ns", "UTC"))
    file = io.BytesIO()
    parquet.write_table(
        pyarrow.table({"本文": ["雨", "内緒"], "x": [1, 2], "date": dates, "draft": [False, True]}), file
    )
    result = read_file(file.getvalue())
    assert (result.texts, result.dates, result.skipped) == (["雨"], ["2024-08-31T20:00"], {"draft": 1})


@pytest.mark.parametrize("name", ["created_at (UTC)", "timestamp_utc", "post_date_gmt"])
def test_a_column_that_says_it_is_in_utc(read_file, name):
    assert read_file(f"{name},text\n2024/8/31 20:00,雨\n").dates == ["2024-09-01T05:00"]


def test_the_app_that_sent_a_tweet_is_not_its_source(read_file):
    result = read_file("tweet_id,timestamp,source,text,retweeted_status_id\n1,2014/8/3,iPhone,雨,\n2,2014/8/3,Web,雪,9")
    assert (result.sources, result.skipped) == ([None], {"repost": 1})


def test_columns_of_flags_as_people_name_and_fill_them(read_file):
    result = read_file('日付,本文,公開,Is Draft?\n"=""2024/8/31""",雨,○,無\n2024/8/31,内緒,✕,\n2024/8/31,内緒,する,Y\n')
    assert (result.texts, result.skipped) == (["雨"], {"private": 1, "draft": 1})


def test_a_column_with_the_blogs_address_does_not_make_one_post_of_all(read_file):
    rows = "日付,本文,URL\n2024/8/31,雨,https://ameblo.jp/hana/\n2024/8/30,雪,https://ameblo.jp/hana/\n"
    assert len(set(read_file(rows).identities)) == 2


def test_the_rest_of_a_post_and_a_span_of_time_in_columns_of_their_own(read_file):
    result = read_file("日付,時間,本文,追記\n2024/8/31,20:00～21:00,雨,雪\n2024/8/31,20時頃,風,\n")
    assert (result.texts, result.dates) == (["雨\n雪", "風"], ["2024-08-31T20:00"] * 2)
