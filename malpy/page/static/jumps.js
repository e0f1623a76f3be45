// Choosing one of the jumps that the server has listed: from the list, or by tapping the board.

import { focusField, markFields, placeAt, showArrows } from "./board.js";
import { $, element, reasonItem } from "./dom.js";

const MOST_ARROWS = 10; // more would crowd a phone, so then a monkey shows its own when it is tapped

export class Jumps {
  #play;
  #legal = [];
  #barred = [];
  #onBoard = false;
  #picked = null; // the field of the token about to jump
  #escape = null; // an escape that waits for its grey

  constructor(play) {
    this.#play = play;
    $("pass").onclick = () => play("pass");
    $("no-grey").onclick = () => play(this.#escape.move);
    $("cancel").onclick = () => this.cancel();
  }

  get wantsTaps() {
    return this.#onBoard || this.#escape !== null;
  }

  showOnBoard(onBoard) {
    this.#onBoard = onBoard;
    this.cancel();
  }

  forget() {
    this.#legal = [];
    this.#barred = [];
    this.cancel();
  }

  cancel() {
    if ($("grey-choice").contains(document.activeElement)) focusField(this.#picked);
    this.#picked = this.#escape = null;
    this.#draw();
  }

  show(answer) {
    this.#legal = answer.jumps;
    this.#barred = answer.barred;
    $("jumps").replaceChildren(...answer.jumps.map((jump) => this.#button(jump)));
    $("pass").hidden = !answer.may_pass;
    $("barred").replaceChildren(
      ...answer.barred.map((jump) => this.#previewing(jump, reasonItem(jump, element("s", {}, jump.move), " "))),
    );
    $("barred-part").hidden = !answer.barred.length;
    $("notes").replaceChildren(...answer.notes.map((note) => element("p", {}, note)));
    this.#draw();
    return answer.dead ? "dead" : answer.state;
  }

  tap(field) {
    if (this.#escape) {
      // Even a field that is not offered goes to the server, which says what is wrong with it.
      return this.#play(`${this.#escape.move}+${field}`);
    }
    const wanted = (jump) => jump.origin === this.#picked && jump.landing === field;
    const jump = [...this.#legal, ...this.#barred].find(wanted);
    if (jump) return this.#choose(jump);
    this.#picked = field === this.#picked ? null : field;
    this.#draw();
  }

  #choose(jump) {
    if (!jump.greys?.length) return this.#play(jump.move);
    this.#picked = jump.origin;
    this.#escape = jump;
    this.#draw();
    $("board").scrollIntoView({ block: "nearest" });
    focusField(jump.origin);
  }

  #button(jump) {
    const onclick = () => {
      $("moves-title").focus({ preventScroll: true }); // this button is about to go
      this.#choose(jump);
    };
    return this.#previewing(jump, element("button", { type: "button", onclick }, jump.move));
  }

  #previewing(jump, item) {
    item.onpointerenter = item.onfocus = () => showArrows([jump]);
    item.onpointerleave = item.onblur = () => this.#draw();
    return item;
  }

  #draw() {
    const escape = this.#escape;
    const ofPicked = (jump) => jump.origin === this.#picked;
    const all = [...this.#barred, ...this.#legal];
    const offered = escape ? [] : this.#legal.filter(ofPicked);
    const out = offered.find((jump) => jump.greys);
    const overview = this.#onBoard && !this.#picked;
    if (overview) showArrows(all.length <= MOST_ARROWS || !this.#legal.length ? all : []);
    else showArrows(escape ? [escape] : all.filter(ofPicked));
    markFields(
      this.#picked,
      escape ? escape.greys : offered.map((jump) => jump.landing),
      overview ? this.#legal.map((jump) => jump.origin) : [],
    );
    if (!out && document.activeElement === $("forest")) focusField($("forest").dataset.origin);
    $("forest").hidden = !out;
    if (out) {
      placeAt($("forest"), out);
      $("forest").dataset.origin = out.origin;
      $("forest").onclick = () => this.#choose(out);
    }
    $("grey-choice").hidden = !escape;
    $("grey-prompt").textContent = escape?.prompt ?? "";
    $("no-grey").hidden = !escape?.may_bring_none;
  }
}
