// Loading, empty and failed. Each says what to do next.

import { to } from "../address.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { said } from "../messages.js";

export const OUTAGES = {
  "no-server": t(
    "サーバーにつながりません。saijiki serve が動いているか確かめてください。戻りしだい自動で再接続します。",
    "The server does not answer. Check that saijiki serve is running; this page reconnects by itself.",
  ),
  "no-store": t(
    "ストアが応答しません。Redis が動いているか確かめてください。戻りしだい自動で更新します。",
    "The store does not answer. Check that Redis is running; this page catches up by itself.",
  ),
};

export const loading = () =>
  h(
    "p.loading",
    t(
      "読み込み中です。過去の月は、初回のみ数秒かかります。",
      "Loading. A past month takes a few seconds the first time.",
    ),
  );

export const empty = (...advice) => h("p.empty", advice);
export const note = (message) => message && h("p.note", said(message));

export const explain = (error) =>
  ({ 0: OUTAGES["no-server"], 503: OUTAGES["no-store"] })[error.status] ?? said(error.message);

export const failure = (error) =>
  h(
    "div.failure",
    { role: "alert" },
    h("p", explain(error)),
    error.status === 400 &&
      h(
        "p",
        t("上の欄から別の言葉で探すか、", "Search for other words above, or "),
        h("a", { href: to("/", { as_of: null }) }, t("四季の一覧に戻ってください", "go back to the almanac")),
        t("。", "."),
      ),
  );

export const incomplete = () =>
  failure({ status: 400, message: t("このアドレスは途中で切れています。", "A part of this address is missing.") });

export const noPosts = () =>
  h(
    "section.welcome",
    h("h1", t("まだ白紙の歳時記です", "This almanac is still blank")),
    h(
      "p",
      t(
        "記事を入れると、このページはひとりでに埋まっていきます。",
        "Give this store some posts, and the page will fill by itself.",
      ),
    ),
    h(
      "dl",
      [
        ["saijiki replay PATH", t("手元のブログや書き出しファイルを読む", "Read your archives or exports")],
        ["saijiki feeds URL", t("フィードを追いかける", "Follow live feeds")],
        ["saijiki demo", t("同梱のサンプルを、別のストアで試す", "Try the bundled sample, in a store of its own")],
      ].map(([command, does]) => [h("dt", h("code", command)), h("dd", does)]),
    ),
  );
