// A thumb often taps twice. By the second tap something else may lie under it, so that tap is dropped.

const WITHIN_MS = 450;
const WITHIN_PX = 32;

let last = null;

// Controls inside an element marked `data-repeats` are meant to be tapped again and again.
export function dropDoubleTaps() {
  const guard = (event) => {
    if (!event.detail || !event.isTrusted) return; // a key or a script, not a finger
    const { clientX: x, clientY: y, timeStamp: time, target } = event;
    const tap = { x, y, time, field: target.dataset.field, repeats: target.closest("[data-repeats]") };
    if (last && isSecond(tap)) {
      event.preventDefault();
      event.stopPropagation();
      last.time = time;
    } else {
      last = target.closest("button, a") ? tap : null;
    }
  };
  document.addEventListener("click", guard, { capture: true });
}

function isSecond(tap) {
  if (tap.repeats && tap.repeats === last.repeats) return false;
  if (tap.field && last.field && tap.field !== last.field) return false; // on a large board fields are close
  return tap.time - last.time < WITHIN_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < WITHIN_PX;
}
