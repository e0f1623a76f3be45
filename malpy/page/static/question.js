// One question about the table. Its answer is on show only while it is about what lies there.

import { $, given, paragraphs, reasonItem } from "./dom.js";
import { clearNotices } from "./notices.js";
import { post } from "./server.js";

const all = [];

export function forgetAnswers() {
  for (const question of all) question.forget();
}

// `name` is the route, and begins the ids of the card's parts. `show(answer, body)` fills in what is
// particular to the card. `showRefusal(failure)` may add to the reason why the question was refused.
export class Question {
  #name;
  #show;
  #showRefusal;
  #body;
  #pending = null; // the question that is on its way
  #known = {};
  #asking = new AbortController();

  constructor(name, show, showRefusal) {
    this.#name = name;
    this.#show = show;
    this.#showRefusal = showRefusal;
    this.#part("again").onclick = () => {
      clearNotices();
      for (const question of all) question.#retry();
    };
    all.push(this);
  }

  forget() {
    this.#asking.abort();
    this.#tell("waiting", given.waiting, given.waiting);
  }

  // There is nothing to ask, or nobody is looking.
  rest() {
    this.#asking.abort();
    this.#tell("none", "", "");
  }

  askIfOpen(body, delay) {
    if ($(this.#name).open) this.ask(body, delay);
    else this.rest();
  }

  refuse(cause) {
    this.#asking.abort();
    this.#tell("refused", given.noRuling, cause);
  }

  settle(answer, body) {
    this.#asking.abort();
    this.#part("warnings")?.replaceChildren(...paragraphs(answer.warnings));
    this.#part("reasons")?.replaceChildren(...answer.reasons.map((reason) => reasonItem(reason)));
    this.#part("notes")?.replaceChildren(...paragraphs(answer.notes));
    this.#show(answer, body);
    this.#tell(answer.outcome ?? answer.verdict, answer.headline, answer.summary);
    this.#part("details").hidden = false;
  }

  async ask(body, delay = 0) {
    const key = JSON.stringify(body);
    if (key === this.#known.key) return this.settle(this.#known.answer, body);
    if (key === this.#pending && !this.#asking.signal.aborted) return;
    this.forget();
    this.#body = body;
    this.#pending = key;
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    await new Promise((resolve) => setTimeout(resolve, delay));
    const answer = await post(this.#name, body, signal, given.searchSeconds);
    if (signal.aborted) return;
    this.#pending = null;
    if (answer.refused) {
      this.refuse(answer.error);
      this.#showRefusal?.(answer);
    } else if ("error" in answer) {
      this.#tell("unknown", given.unknown, answer.error);
    } else {
      this.settle(answer, body);
      if (this.#outcome !== "unknown") this.#known = { key, answer };
    }
  }

  get #outcome() {
    return $(this.#name).dataset.outcome;
  }

  #retry() {
    if (this.#outcome === "unknown") this.ask(this.#body);
  }

  #tell(outcome, headline, summary) {
    const card = $(this.#name);
    // While it waits the card keeps its height, so that the page does not jump under a finger.
    card.style.minHeight = outcome === "waiting" && card.open ? `${card.offsetHeight}px` : "";
    card.dataset.outcome = outcome;
    const chip = this.#part("headline");
    if (chip) Object.assign(chip, { textContent: headline }).dataset.outcome = outcome;
    this.#part("summary").textContent = summary;
    this.#part("details").hidden = true;
    this.#part("again").hidden = outcome !== "unknown";
  }

  #part(name) {
    return $(`${this.#name}-${name}`);
  }
}
