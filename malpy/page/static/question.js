// One question about the table. Its answer is on show only while it is about what lies there.

import { $, given } from "./dom.js";
import { post } from "./server.js";

const all = [];

export function forgetAnswers() {
  for (const question of all) question.forget();
}

// `name` is the route, and begins the ids of the card's parts. `show(answer)` fills in the details, and
// returns the outcome.
export class Question {
  #name;
  #show;
  #body;
  #known = {};
  #asking = new AbortController();

  constructor(name, show) {
    this.#name = name;
    this.#show = show;
    this.#part("again").onclick = () => all.forEach((question) => question.#retry());
    all.push(this);
  }

  forget() {
    this.#asking.abort();
    this.#tell("waiting", given.waiting, given.waiting);
  }

  refuse(cause) {
    this.#asking.abort();
    this.#tell("refused", given.noRuling, cause);
  }

  settle(answer) {
    this.#asking.abort();
    this.#tell(this.#show(answer), answer.headline, answer.summary);
    this.#part("details").hidden = false;
  }

  async ask(body, delay = 0) {
    const key = JSON.stringify(body);
    if (key === this.#known.key) return this.settle(this.#known.answer);
    this.forget();
    this.#body = body;
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    await new Promise((resolve) => setTimeout(resolve, delay));
    const answer = await post(this.#name, body, signal, given.searchSeconds);
    if (signal.aborted) return;
    if (answer.refused) {
      this.refuse(answer.error);
    } else if ("error" in answer) {
      this.#tell("unknown", given.unknown, answer.error);
    } else {
      this.settle(answer);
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
