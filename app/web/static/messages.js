// The server's notes, verdicts and errors in Japanese. One that is not here is shown in English.

import { language, monthName } from "./language.js";
import { NAMES } from "./seasons.js";

const BY = { "your label": "あなたのラベル", "a shipped label": "同梱のラベル", "the model": "モデルの判定" };

const JAPANESE = [
  [/^Listed as (\S+), by (.+)\.$/, (class_, by) => `${BY[by]}により、${NAMES[class_]}の連鎖として載っています。`],
  [/^Not listed: (.+) says that it is no chain/, (by) => `${BY[by]}が「連鎖でない」のため、載っていません。`],
  [/^Not listed: no post/, () => "この順で二つの出来事を結ぶ記事がないため、載っていません。"],
  [
    /^Not listed: it has faded.* (\d+-\d+)/,
    (month) => `${monthName(month)}を最後に書かれておらず、一覧から消えました。`,
  ],
  [/^Not listed: no class reaches/, () => "季節を比べるには月数が足りないため、載っていません。"],
  [
    /^Not listed: its likeliest class, (\S+), has ([\d.]+), which is below ([\d.]+\d)/,
    (class_, has, bar) =>
      `最も有力な「${NAMES[class_]}」でも確率は ${has} で、基準の ${bar} に届かないため、載っていません。`,
  ],
  [/^The store has no posts up to (\d+-\d+)/, (month) => `${monthName(month)}までの記事はありません。`],
  [/^The store has no posts/, () => "まだ記事がありません。"],
  [
    /^Too few months.* from (.+?)\./,
    (seasons) =>
      `${seasons
        .split(", ")
        .map((season) => NAMES[season])
        .join("・")}の記事が足りず、季節を比べられません。` + "四季がそろうと、季節の連鎖が載ります。",
  ],
  [
    /^The list is full.* probability ([\d.]+\d)/,
    (floor) => `一覧が上限に達したため、確率 ${floor} 未満の連鎖は一部を省いています。`,
  ],
  [/^No .*chain reaches/, () => "基準の確率に届く連鎖はまだありません。書き手と年数が増えると見つかりやすくなります。"],
  [/^the store has no count of (.+)/, (events) => `「${events.replace(" or of ", "」と「")}」は、どの記事にもありません。`],
  [/^No pair reaches/, () => "基準の確率に届く組はまだありません。書き手が増えると見つかりやすくなります。"],
  [
    /^No pair passes/,
    () => "論文の手法は大きなコーパス向けで、基準を満たす組がありません。学習モデルを試してください。",
  ],
  [
    /^no post.* joins (.+) to (.+) with/,
    (cause, effect) => `「${cause}」と「${effect}」を因果で結ぶ記事はありません。`,
  ],
  [/is not an event/, () => "出来事は「窓を閉める」のように、名詞・助詞・動詞で指定してください。"],
  [/holds several events/, () => "出来事が二つ以上あります。一つだけ指定してください。"],
  [/is not a month/, () => "月は 2024-08 のように指定してください。"],
  [
    /^this server is read-only/,
    () => "このサーバーは読み取り専用です。書き込むには --read-only を外して起動してください。",
  ],
];

export function said(message) {
  if (language !== "ja") return message;
  const [pattern, words] = JAPANESE.find(([known]) => known.test(message)) ?? [];
  return pattern ? words(...pattern.exec(message).slice(1)) : message;
}
