// Lets the search understand a player's other words for things, and puts a rule before its retellings.
"use strict";

if (typeof Search !== "undefined") {
  const search = Search.query;
  const reword = (query, [theirs, ours]) => query.replace(new RegExp(theirs, "giu"), ours);
  Search.query = (query) => search(Object.entries(SYNONYMS).reduce(reword, query.trim()));

  const bonus = (anchor) => (anchor.startsWith("#rule-") ? Scorer.title : 1);
  Scorer.score = ([, , anchor, , score, , kind]) => (kind === "title" ? score + bonus(anchor) : score);
}
