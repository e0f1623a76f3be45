// Choosing one of the jumps that the server has listed: from the list, or by tapping the board.

import { focusField, markFields, placeAt, showArrows } from "./board.js";
import { $, element, reasonItem } from "./dom.js";
import { complain } from "./notices.js";

const MOST_ARROWS = 10; // more would crowd a phone, so then a monkey shows its own when it is tapped
const NOTHING = { jumps: [], barred: [], idle: {} };

export class Jumps {
  #send;
  #listed = NOTHING;
  #onBoard = false;
  #picked = null; // the field of the token about to jump
  #escape = null; // an escape that waits for its colour, or for its grey
  #chain = null; // a chain that may go on, with the jumps that can follow
  #hasChains = false;
  #landing = null; // a tapped jump, while the server has yet to say whether it ends the move

  constructor(send) {
    this.#send = send;
    $("pass").onclick = () => this.#play({ move: "pass" });
    $("no-grey").onclick = () => this.#play({ move: this.#escape.move });
    $("cancel").onclick = () => this.cancel();
    $("stop").onclick = () => this.#play({ move: this.#chain.move });
    $("drop-chain").onclick = () => this.giveUp();
  }

  get wantsTaps() {
    return this.#onBoard || this.#escape !== null || this.#chain !== null;
  }

  showOnBoard(onBoard) {
    this.#onBoard = onBoard;
    this.#draw();
  }

  forget() {
    this.#listed = NOTHING;
    this.#draw();
  }

  // A monkey that a quick hand has picked for the next move stays picked.
  boardChanged(view) {
    const hadChain = this.#chain;
    this.#chain = view.chain ?? null;
    this.#hasChains = view.has_chains;
    if (this.#escape || this.#chain || hadChain) this.cancel();
    this.forget();
    if (this.#chain) $("play-area").scrollIntoView({ block: "nearest" });
  }

  // A chain's monkey is drawn where it has landed, so the server must draw the board anew.
  giveUp() {
    this.cancel();
    if (this.#chain) this.#send({});
  }

  cancel() {
    if ($("escape").contains(document.activeElement)) focusField(this.#picked);
    this.#picked = this.#chain?.origin ?? null;
    this.#escape = null;
    this.#draw();
  }

  show(answer) {
    this.#listed = answer;
    $("jumps").replaceChildren(...answer.jumps.map((jump) => this.#button(jump)));
    $("barred").replaceChildren(
      ...answer.barred.map((jump) => this.#previewing(jump, reasonItem(jump, element("s", {}, jump.move), " "))),
    );
    $("barred-part").hidden = !answer.barred.length;
    $("pass-text").textContent = answer.summary;
    this.#draw();
  }

  // Even what is not offered goes to the server, which says what is wrong with it.
  async tap(field) {
    while (this.#landing) await this.#landing;
    if (this.#escape?.colours) return complain(this.#escape.prompt);
    if (this.#escape) return this.#play({ move: `${this.#escape.move}+${field}` });
    if (field === this.#chain?.origin) return this.#play({ move: this.#chain.move });
    if (this.#chain) return this.#play({ jump: `${this.#chain.move}-${field}` });
    const canJump = this.#listed.jumps.some((jump) => jump.origin === field);
    if (this.#picked && field !== this.#picked && !canJump) return this.#play({ jump: `${this.#picked}-${field}` });
    const idle = canJump ? null : (this.#listed.idle[field] ?? this.#listed.idle.empty);
    this.#picked = field === this.#picked || idle?.monkey === false ? null : field;
    complain(idle?.text ?? "");
    this.#draw();
  }

  tapForest() {
    if (!this.#picked || this.#escape) return;
    const move = `${this.#chain?.move ?? this.#picked}-out`;
    this.#choose((this.#chain ?? this.#listed).jumps.find((jump) => jump.move === move) ?? { move });
  }

  // An escape stays open until the board changes, so that a refused grey can be put elsewhere.
  // A `move` is whole; after a `jump` the monkey may be able to go on.
  #play(request) {
    if (!this.#escape) this.cancel();
    const sent = this.#send(request);
    if (this.#hasChains && request.jump) this.#landing = sent.then(() => (this.#landing = null));
  }

  #choose(jump) {
    if (!jump.colours && !jump.greys?.length) return this.#play({ [jump.move.includes("out") ? "move" : "jump"]: jump.move });
    complain("");
    this.#picked = jump.origin;
    this.#escape = jump;
    $("escape-colours").replaceChildren(...(jump.colours ?? []).map((colour) => this.#colourButton(jump, colour)));
    this.#draw();
    $("play-area").scrollIntoView({ block: "nearest" });
    if (jump.colours) $("escape-colours").firstChild.focus({ preventScroll: true });
    else focusField(jump.origin);
  }

  #colourButton(escape, colour) {
    const onclick = () => this.#choose({ ...escape, colours: null, ...colour });
    return element("button", { type: "button", onclick, innerHTML: colour.icon }, colour.name);
  }

  #button(jump) {
    const onclick = () => {
      $("moves-title").focus({ preventScroll: true }); // this button is about to go
      this.cancel();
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
    const { jumps, barred, may_pass: mustPass, places = [] } = this.#chain ?? this.#listed;
    const ofPicked = (jump) => jump.origin === this.#picked;
    const all = [...barred, ...jumps];
    const offered = escape ? [] : jumps.filter(ofPicked);
    const overview = this.#onBoard && !this.#picked;
    if (overview) showArrows(all.length <= MOST_ARROWS || !jumps.length ? all : []);
    else showArrows(escape ? [escape] : all.filter(ofPicked));
    const targets = escape ? (escape.greys ?? []) : [...places, ...offered.map((jump) => jump.landing)];
    markFields(this.#picked, targets, overview ? jumps.map((jump) => jump.origin) : []);
    this.#drawWayOut(offered.find((jump) => jump.prompt));
    $("fields").toggleAttribute("data-repeats", !this.wantsTaps); // a second tap takes a token off
    $("must-pass").hidden = !mustPass;
    $("chain").hidden = !this.#chain || Boolean(escape);
    $("chain-prompt").textContent = this.#chain?.prompt ?? "";
    $("escape").hidden = !escape;
    $("escape-prompt").textContent = escape?.prompt ?? "";
    $("no-grey").hidden = !escape?.may_bring_none;
  }

  #drawWayOut(escape) {
    if (!escape && document.activeElement === $("forest")) focusField($("forest").dataset.origin);
    $("forest").hidden = !escape;
    if (!escape) return;
    placeAt($("forest"), escape);
    $("forest").dataset.origin = escape.origin;
    $("forest").onclick = () => this.#choose(escape);
  }
}
