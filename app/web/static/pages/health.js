// Whether posts are arriving, what the store covers, and what went wrong.

import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { bytes, monthName, number, percent, posts, shortMonth, t, time } from "../language.js";
import { news, pulse } from "../live.js";
import { largest, line, meter } from "../parts/charts.js";
import { columns, facts, heading, section, table } from "../parts/layout.js";
import { empty, noPosts, note } from "../parts/states.js";
import { monthOf, seasonAt, yearOf } from "../seasons.js";

const SECONDS_SHOWN = 120;
// Feeds, lag and rejections change without a word from the stream.
const RELOAD_SECONDS = 5;

const csv = (name) => csvUrl("status", { table: name });

export default function (view) {
  const title = t("稼働状況", "Health");
  const [rates, speed, store] = [[], h("div.speed"), view.region(draw, "posts")];
  let seconds = 0;
  const drawSpeed = () => {
    const [shown, span] = [[...rates, pulse.posts_per_second], rates.length];
    speed.replaceChildren(
      facts([t("毎秒の記事数", "Posts a second"), number(pulse.posts_per_second, 1)]),
      h(
        "figure",
        line(shown, { label: t("毎秒の記事数", "Posts a second") }),
        h("figcaption", h("small", t(`${span}秒前`, `${span} s ago`)), h("small", t("いま", "Now"))),
      ),
    );
  };
  const tick = () => {
    if (rates.push(pulse.posts_per_second) > SECONDS_SHOWN) rates.shift();
    drawSpeed();
    if (++seconds % RELOAD_SECONDS === 0 && !document.hidden) store.follow();
  };
  const timer = setInterval(tick, 1000);
  view.signal.addEventListener("abort", () => clearInterval(timer));
  news.addEventListener("link", drawSpeed, { signal: view.signal });
  drawSpeed();
  return { title, contents: [heading(title), speed, store] };
}

async function draw() {
  const status = await get("status");
  const lag = status.partitions.reduce((sum, partition) => sum + partition.lag, 0);
  return [
    facts(
      [t("記事", "Posts"), number(status.posts)],
      [t("文", "Sentences"), number(status.sentences)],
      [t("連鎖", "Chains"), number(status.chains)],
      [t("重複", "Duplicates"), number(status.duplicates)],
      [t("受理せず", "Rejected"), number(status.rejected)],
      [t("一覧に未反映", "Not yet in the lists"), number(status.posts_since_refresh)],
      [t("Kafka の遅れ", "Kafka lag"), status.partitions.length ? number(lag) : "–"],
    ),
    status.posts ? note(status.note) : noPosts(),
    columns(
      h("div", memory(status), rejections(status), feeds(status), partitions(status)),
      status.posts > 0 && coverage(status),
    ),
  ];
}

function memory({ memory_bytes: used, memory_budget: budget, exact }) {
  const state = exact
    ? t("上限に達しておらず、数はすべて正確です。", "Nothing has been evicted, so every count is exact.")
    : t(
        "まれな出来事を間引いています。正確に数えるには、--memory を大きくして数え直してください。",
        "Rare events are being evicted. For exact counts, replay with a larger --memory.",
      );
  return section(
    t("メモリ", "Memory"),
    {},
    h("p", `${bytes(used)} / ${bytes(budget)} (${percent(used / budget)})`),
    meter(used / budget),
    h("p.hint", state),
  );
}

function coverage({ months }) {
  const most = largest(Object.values(months));
  const indices = [...Array(12).keys()];
  const cell = (year, index) => {
    const month = monthOf(year, index);
    const title = `${monthName(month)}: ${posts(months[month] ?? 0)}`;
    const share = months[month] ? 0.15 + 0.85 * Math.sqrt(months[month] / most) : 0;
    return h("td.cell", { title, "aria-label": title, "--share": share });
  };
  const total = (year) => indices.reduce((sum, index) => sum + (months[monthOf(year, index)] ?? 0), 0);
  const row = (year) =>
    h(
      "tr",
      h("th", { scope: "row" }, year),
      indices.map((index) => cell(year, index)),
      h("td.number", number(total(year))),
    );
  return section(
    t("月ごとの記事数", "Coverage by month"),
    {
      csv: csv("months"),
      hint: t(
        "濃いほど記事が多く、空白の月には記事がありません。",
        "The deeper the colour, the more posts; a blank month has none.",
      ),
    },
    h(
      "table.coverage",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          indices.map((index) =>
            h("th", { scope: "col", abbr: shortMonth(index), "data-class": seasonAt(index) }, index + 1),
          ),
          h("td"),
        ),
      ),
      h("tbody", [...new Set(Object.keys(months).map(yearOf))].reverse().map(row)),
    ),
  );
}

function tableSection(title, name, rows, fields, whenNone) {
  return section(title, { csv: rows.length > 0 && csv(name) }, rows.length ? table(fields, rows) : empty(whenNone));
}

const alarm = (text) => h("span.alarm-text", text);

const rejections = (status) =>
  tableSection(
    t("受理しなかった記事", "Rejected posts"),
    "rejections",
    status.rejections,
    [
      [t("場所", "Where"), (row) => row.where],
      [t("理由", "Cause"), (row) => row.cause],
    ],
    t(
      "ありません。読めない記録があれば、理由とともにここに出ます。",
      "None. A record that cannot be read shows here with its cause.",
    ),
  );

const feeds = (status) =>
  tableSection(
    t("フィード", "Feeds"),
    "feeds",
    status.feeds.toSorted((a, b) => b.failures - a.failures),
    [
      ["URL", (feed) => feed.url],
      [
        t("状態", "State"),
        (feed) =>
          feed.failures
            ? alarm(feed.last_error)
            : feed.summaries_only
              ? t("要約のみ", "Summaries only")
              : t("正常", "Working"),
      ],
      [t("最後の成功", "Last success"), (feed) => time(feed.last_success) ?? "–"],
      [t("記事", "Posts"), (feed) => number(feed.posts), "extra"],
    ],
    [t("ありません。追加するには：", "None. To follow one: "), h("code", "saijiki feeds URL")],
  );

const partitions = (status) =>
  tableSection(
    "Kafka",
    "partitions",
    status.partitions,
    [
      [
        t("パーティション", "Partition"),
        (row) => [
          `${row.topic} / ${row.partition} `,
          row.stale && alarm(t("ワーカー停止中？", "Is a worker running?")),
        ],
      ],
      [t("遅れ", "Lag"), (row) => number(row.lag), "number"],
      [t("消失", "Lost"), (row) => (row.lost ? alarm(number(row.lost)) : "0"), "number"],
    ],
    [t("使っていません。使うには：", "Not in use. To use it: "), h("code", "saijiki worker --kafka HOSTS")],
  );
