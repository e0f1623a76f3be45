// The proof of a verdict: the reasons for a no, or a game to step through for a yes.

import { $, reasonItem, save } from "./dom.js";

export function showVerdict(answer, putOnBoard) {
  $("reasons").replaceChildren(...answer.reasons.map((reason) => reasonItem(reason)));
  $("reason-picture").innerHTML = answer.svg ?? "";
  $("reason").hidden = !answer.svg;
  $("game").hidden = !answer.game;
  if (answer.game) showGame(answer, putOnBoard);
  return answer.verdict;
}

function showGame({ game, steps }, putOnBoard) {
  const slider = $("step");
  const last = steps.length - 1;

  function goTo(wanted) {
    const number = Math.max(0, Math.min(last, wanted));
    slider.value = number;
    slider.setAttribute("aria-valuetext", steps[number].caption);
    $("step-picture").innerHTML = steps[number].svg;
    $("step-caption").textContent = steps[number].caption;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    $("step-back").setAttribute("aria-disabled", number === 0);
    $("step-on").setAttribute("aria-disabled", number === last);
  }

  slider.max = last;
  slider.oninput = () => goTo(slider.valueAsNumber);
  $("stepper").hidden = last === 0;
  $("step-back").onclick = () => goTo(slider.valueAsNumber - 1);
  $("step-on").onclick = () => goTo(slider.valueAsNumber + 1);
  $("save-record").onclick = () => save("malpy-record.txt", "text/plain", game.record);
  $("take-step").onclick = () => putOnBoard(steps[slider.valueAsNumber].position);
  goTo(0);
}
