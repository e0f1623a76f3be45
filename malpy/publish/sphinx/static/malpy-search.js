// Keeps Sphinx's search out of the diagrams, whose field names and descriptions are not prose.
"use strict";

// Sphinx measures each match that it marks in an SVG, and fails on those that are not drawn.
for (const part of document.querySelectorAll("svg :is(title, desc, style, text)")) {
  part.classList.add("nohighlight");
}

if (typeof Search !== "undefined") {
  // A result's snippet is fetched, which a browser refuses for pages opened from a folder.
  if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (html, stems, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const part of page.querySelectorAll("svg, .malpy-steps, .malpy-ruling, .malpy-folded")) part.remove();
    // Sphinx looks for the stem itself, which need not be spelt as the word is: "malp" for "małpa".
    const words = splitQuery(page.querySelector('[role="main"]')?.textContent.toLowerCase() ?? "");
    const stemmer = new Stemmer();
    const spelt = [...stems].map((stem) => words.find((word) => stemmer.stemWord(word) === stem) ?? stem);
    return summarise(page.documentElement.outerHTML, spelt, anchor);
  };
}
