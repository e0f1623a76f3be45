// Small helpers. Only diagrams, which the server draws, are ever set as markup; all else is set as text.

export const $ = (id) => document.getElementById(id);
export const given = document.body.dataset;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function paragraphs(texts = []) {
  return texts.map((text) => element("p", {}, text));
}

export function reasonItem(reason, ...before) {
  return element("li", {}, ...before, `${reason.text} `, element("span", { className: "quiet" }, reason.title));
}

export function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
