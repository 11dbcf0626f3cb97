// A sitting of labelling. The next pair shows at once, while labels and undos reach the server in their order.

import { addLabel, get, undoLabel } from "./api.js";
import { announce } from "./live.js";

const [AHEAD, MOST_ASKED] = [10, 1000];
const nameOf = ({ first, then }) => `${first}\n${then}`;

export class Sitting {
  /** The questions in hand; the first is the one on show. */
  waiting = [];
  /** What was done, oldest first, as {question, class_}. The class of a skipped pair is null. */
  done = [];
  error = null;
  loading = true;
  #turn = Promise.resolve();
  #kind;
  #onChange;

  constructor(kind, onChange) {
    this.#kind = kind;
    this.#onChange = onChange;
  }

  answer(class_) {
    const question = this.waiting.shift();
    if (!question) return;
    const step = { question, class_ };
    this.done.push(step);
    this.#write(
      async () => {
        if (class_) await addLabel({ first: question.first, then: question.then, class: class_, kind: this.#kind });
        step.saved = Boolean(class_);
      },
      () => this.#reopen(step),
    );
    if (this.waiting.length < AHEAD / 2) this.fill();
  }

  undo() {
    const step = this.done.at(-1);
    if (!step) return;
    this.#reopen(step);
    this.#write(
      async () => step.saved && undoLabel({ ...step.question, kind: this.#kind }),
      () => {
        this.waiting = this.waiting.filter((question) => question !== step.question);
        this.done.push(step);
      },
    );
  }

  fill() {
    this.loading = true;
    this.#inTurn(async () => {
      const skipped = this.done.filter((step) => !step.class_).length;
      const asked = { kind: this.#kind, limit: Math.min(skipped + AHEAD, MOST_ASKED) };
      const { items } = await get("questions", asked).finally(() => (this.loading = false));
      const known = new Set([...this.waiting, ...this.done.map((step) => step.question)].map(nameOf));
      this.waiting.push(...items.filter((question) => !known.has(nameOf(question))));
    });
  }

  #reopen(step) {
    if (!this.done.includes(step)) return;
    this.done = this.done.filter((other) => other !== step);
    this.waiting.unshift(step.question);
  }

  #write(request, onFailure) {
    this.error = null;
    this.#onChange();
    this.#inTurn(() => request().then(() => announce("lists")), onFailure);
  }

  #inTurn(work, onFailure) {
    const failed = (error) => {
      this.error = error;
      onFailure?.();
    };
    this.#turn = this.#turn.then(work).catch(failed).then(this.#onChange);
  }
}
