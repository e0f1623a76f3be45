// A game to step through: the proof of a yes.

import { $, save } from "./dom.js";
import { putOnBoard } from "./table.js";

const onShow = new WeakMap();

// Fills `place` with its own copy of the stepper, or empties it if the answer has no game.
export function showGame(place, { game, steps }) {
  if (onShow.get(place) === game) return; // the reader keeps their step
  onShow.set(place, game);
  place.replaceChildren(...(game ? [$("game-template").content.cloneNode(true)] : []));
  if (!game) return;
  const part = (name) => place.querySelector(`.${name}`);
  const slider = part("step");
  const last = steps.length - 1;

  function goTo(wanted) {
    const number = Math.max(0, Math.min(last, wanted));
    slider.value = number;
    slider.setAttribute("aria-valuetext", steps[number].caption);
    part("step-picture").innerHTML = steps[number].svg;
    part("step-caption").textContent = steps[number].caption;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    part("step-back").setAttribute("aria-disabled", number === 0);
    part("step-on").setAttribute("aria-disabled", number === last);
  }

  slider.max = last;
  slider.oninput = () => goTo(slider.valueAsNumber);
  part("stepper").hidden = last === 0;
  part("step-back").onclick = () => goTo(slider.valueAsNumber - 1);
  part("step-on").onclick = () => goTo(slider.valueAsNumber + 1);
  part("save-record").onclick = () => save("malpy-record.txt", "text/plain", game.record);
  part("take-step").onclick = () => putOnBoard(steps[slider.valueAsNumber].position);
  goTo(0);
}
