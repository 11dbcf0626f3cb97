// Buttons that label one pair.

import { addLabel, undoLabel } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { announce } from "../live.js";
import { explain } from "./states.js";

/** `pair` is {first, then, kind}, each choice is [class, contents], and `mine` is the class that the user gave, if any. */
export function judge(pair, choices, mine) {
  const message = h("p.alarm-text", { role: "alert" });
  const send = async (request) => {
    if (group.ariaBusy) return;
    group.ariaBusy = "true";
    message.textContent = await request().then(() => "", explain);
    group.ariaBusy = null;
    announce("posts", "lists");
  };
  const button = ([class_, contents]) =>
    h(
      "button",
      { "aria-pressed": String(class_ === mine), onclick: () => send(() => addLabel({ ...pair, class: class_ })) },
      contents,
    );
  const undo = mine && h("button.quiet", { onclick: () => send(() => undoLabel(pair)) }, t("取り消す", "Undo"));
  const group = h("div.judge", { role: "group", "aria-label": t("ラベル", "Label") }, choices.map(button), undo);
  return [group, message];
}
