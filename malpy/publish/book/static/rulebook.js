"use strict";

// Prints the summary in the largest type that keeps it on one sheet, or else in the smallest that reads well.
const sheet = document.querySelector(".rulebook-sheet");
if (sheet) {
  const roomInPixels = (260 / 25.4) * 96; // an A4 sheet less its margins, and a little to spare
  addEventListener("beforeprint", () => {
    sheet.classList.add("rulebook-paper");
    for (let points = 13; points >= 7.5; points -= 0.25) {
      sheet.style.setProperty("--type", `${points}pt`);
      if (sheet.offsetHeight <= roomInPixels) break;
    }
  });
  addEventListener("afterprint", () => sheet.classList.remove("rulebook-paper"));
}

// Lets the search understand a player's other words for things, and puts a rule before its retellings.
if (typeof Search !== "undefined") {
  const search = Search.query;
  const reword = (query, [theirs, ours]) => query.replace(new RegExp(theirs, "giu"), ours);
  Search.query = (query) => search(Object.entries(SYNONYMS).reduce(reword, query.trim()));

  const bonus = (anchor) => (anchor.startsWith("#rule-") ? Scorer.title : 1);
  Scorer.score = ([, , anchor, , score, , kind]) => (kind === "title" ? score + bonus(anchor) : score);
}
