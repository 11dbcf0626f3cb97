// Asks for the server's token, in place of whichever page was wanted.

import { signIn } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { heading } from "../parts/layout.js";
import { explain } from "../parts/states.js";

export default function () {
  const title = t("トークンが必要です", "This almanac needs its token");
  const lead = t(
    "サーバーの起動時に SAIJIKI_TOKEN に設定した値を入力してください。",
    "Enter the value of SAIJIKI_TOKEN that the server was started with.",
  );
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "current-password",
    "aria-label": t("トークン", "Token"),
  });
  const message = h("p.alarm-text", { role: "alert" });
  const refused = (error) =>
    (message.textContent = error.status === 401 ? t("トークンが違います。", "That is not the token.") : explain(error));
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(input.value.trim()).then(() => location.reload(), refused);
  };
  return {
    title,
    contents: h(
      "div.sign-in",
      heading(title, lead),
      h("form.inline", { onsubmit }, input, h("button", t("開く", "Open"))),
      message,
    ),
  };
}
