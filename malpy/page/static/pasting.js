// Text that is pasted anywhere, or typed into a box, goes to the mode that can read it.

import { openPasted } from "./address.js";
import { $ } from "./dom.js";

export function takeText(modes) {
  function take(text, mode, complaints) {
    if (!openPasted(text)) (/^\s*malpy-record\b/m.test(text) ? modes.record : mode).paste(text, complaints);
  }

  document.onpaste = ({ target, clipboardData }) => {
    const text = clipboardData.getData("text");
    if (text.trim() && !target.closest?.("textarea")) take(text, modes[document.body.dataset.mode]);
  };
  for (const [box, mode] of [["text", modes.position], ["record", modes.record]]) {
    $(box).form.onsubmit = (event) => {
      event.preventDefault();
      take($(box).value, mode, $(`${box}-error`));
    };
  }
}
