// Steps through the boards of a game. Every board was drawn at build time: no rule is known here.
"use strict";

for (const steps of document.querySelectorAll(".malpy-steps")) {
  const frames = [...steps.querySelectorAll(":scope > .malpy-frame")];
  if (frames.length > 1) addControls(steps, frames);
}

function addControls(steps, frames) {
  const last = frames.length - 1;
  let at = frames.findIndex((frame) => !frame.hidden);
  const targets = { first: () => 0, previous: () => at - 1, next: () => at + 1, last: () => last };
  const signs = { first: "«", previous: "‹", next: "›", last: "»" };
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (name) => {
    const made = make("button", { type: "button", title: steps.dataset[name], textContent: signs[name] });
    made.setAttribute("aria-label", steps.dataset[name]);
    made.addEventListener("click", () => show(targets[name]()));
    return made;
  };
  const isLong = last > 3;
  const back = (isLong ? ["first", "previous"] : ["previous"]).map(button);
  const on = (isLong ? ["next", "last"] : ["next"]).map(button);
  const slider = make("input", { type: "range", min: 0, max: last });
  slider.setAttribute("aria-label", steps.dataset.slider);
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const counter = make("span", { className: "malpy-counter" });
  const controls = make("div", { className: "malpy-controls" });
  controls.append(...back, ...(isLong ? [slider] : []), counter, ...on);
  const said = make("p", { className: "malpy-said" });
  said.setAttribute("aria-live", "polite");

  function show(wanted) {
    at = Math.min(Math.max(wanted, 0), last);
    frames.forEach((frame, index) => (frame.hidden = index !== at));
    said.textContent = frames[at].querySelector(".malpy-step").textContent;
    counter.textContent = `${at + 1} / ${frames.length}`;
    slider.value = at;
    slider.setAttribute("aria-valuetext", said.textContent);
    // A button that was really disabled would drop the keyboard's focus.
    for (const each of back) each.setAttribute("aria-disabled", at === 0);
    for (const each of on) each.setAttribute("aria-disabled", at === last);
  }

  steps.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation(); // a theme may turn the page on an arrow key
    show(targets[keys[event.key]]());
  });
  steps.tabIndex = -1; // a click on the board hands it the arrow keys
  show(at);
  steps.append(controls, said);
  steps.classList.add("malpy-stepping");
}
