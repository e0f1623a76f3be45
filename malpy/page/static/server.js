// Asking the server, and showing an answer only while it is about the board on the page.

import { $, given } from "./dom.js";

const BAD_REQUEST = 400;

// Never throws: a failure comes back as `{error, refused}`, and `refused` means that asking again is no use.
export async function post(route, body, signal) {
  try {
    const response = await fetch(`api/${route}?lang=${document.documentElement.lang}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    const refused = response.status >= BAD_REQUEST && response.status < 500;
    const text = await response.text();
    const isJson = response.headers.get("Content-Type") === "application/json";
    return { ...(isJson ? JSON.parse(text) : { error: text }), refused };
  } catch {
    return { error: given.offline, refused: false };
  }
}

// One card of the page, with its headline. `show(answer)` fills in the details, and returns the outcome.
export class Question {
  #name;
  #show;
  #position;
  #asking = new AbortController();

  constructor(name, show) {
    this.#name = name;
    this.#show = show;
    this.#part("again").onclick = () => this.ask(this.#position);
  }

  forget() {
    this.#asking.abort();
    this.#tell("waiting", given.waiting, given.waiting);
    this.#part("details").hidden = true;
  }

  refuse(cause) {
    this.forget();
    this.#tell("refused", given.noRuling, cause);
  }

  async ask(position, delay = 0) {
    this.forget();
    this.#position = position;
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    await new Promise((resolve) => setTimeout(resolve, delay));
    const answer = await post(this.#name, { position }, signal);
    if (signal.aborted) return;
    if (answer.refused) {
      this.refuse(answer.error);
    } else if ("error" in answer) {
      this.#tell("unknown", given.unknown, answer.error);
    } else {
      this.#tell(this.#show(answer), answer.headline, answer.summary);
      this.#part("details").hidden = false;
    }
  }

  #tell(outcome, headline, summary) {
    const card = $(this.#name);
    // While it waits the card keeps its height, so that the page does not jump under a finger.
    card.style.minHeight = outcome === "waiting" ? `${card.offsetHeight}px` : "";
    card.dataset.outcome = this.#part("headline").dataset.outcome = outcome;
    this.#part("headline").textContent = headline;
    this.#part("summary").textContent = summary;
    this.#part("again").hidden = outcome !== "unknown";
  }

  #part(name) {
    return $(`${this.#name}-${name}`);
  }
}
