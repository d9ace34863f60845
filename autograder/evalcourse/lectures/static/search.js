// Searches the PASSAGES that search.py wrote: definitions first, then headings, then the text.
"use strict";

(() => {
  const MOST_RESULTS = 20, BEFORE = 70, EXCERPT = 240;
  const SYMBOLS = { "@": "at", "κ": "kappa", "β": "beta" };
  const tokens = text => [...text.matchAll(/[@κβ]|(?:(?![κβ])[\p{L}\p{N}])+/gu)].map(found => ({
    word: SYMBOLS[found[0]] ?? found[0].toLowerCase().replace(/(?<=..[^s])s$/, ""),
    start: found.index,
    end: found.index + found[0].length,
  }));

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const wanted = tokens(query).map(({ word }) => word);
  // "calibrat" finds "calibration", but "NER" must not find "nerve".
  const fits = (token, word) => token?.word === word || (word.length > 3 && token?.word.startsWith(word));
  const phrasesIn = all => all.filter((_, at) => wanted.every((word, next) => fits(all[at + next], word)));

  function judged(passage) {
    const name = tokens(passage.name), text = tokens(passage.text), both = [...name, ...text];
    if (!wanted.length || !wanted.every(word => both.some(token => fits(token, word)))) return [];
    const phrases = phrasesIn(text), isDefinition = passage.defines.length > 0;
    const isTheTerm = passage.defines.some(each => tokens(each).map(({ word }) => word).join() === wanted.join());
    const inName = phrasesIn(name).length ? (isDefinition ? 60 : 30) : 0;
    const inText = phrases.length ? (isDefinition ? 20 : 0) + Math.min(phrases.length, 10) : 0;
    const hits = text.filter(token => wanted.some(word => fits(token, word)));
    return { ...passage, score: isTheTerm ? 100 : inName || inText, hits, from: (phrases[0] ?? hits[0])?.start ?? 0 };
  }

  function excerpt({ text, hits, from }) {
    let at = from > BEFORE ? text.lastIndexOf(" ", from - BEFORE) + 1 : 0;
    const space = text.indexOf(" ", at + EXCERPT), stop = space < 0 ? text.length : space;
    const parts = [at ? "… " : ""];
    for (const { start, end } of hits.filter(hit => hit.start >= at && hit.end <= stop)) {
      parts.push(text.slice(at, start), make("mark", {}, text.slice(start, end)));
      at = end;
    }
    return make("p", {}, ...parts, text.slice(at, stop), space < 0 ? "" : " …");
  }

  const found = PASSAGES.flatMap(judged).sort((one, other) => other.score - one.score);
  document.getElementById("search-results").append(...found.slice(0, MOST_RESULTS).map(each => {
    const href = `${encodeURIComponent(each.page)}.html#${each.place}`;
    return make("li", {}, make("a", { href }, `${each.lesson} › `, make("strong", {}, each.name)), excerpt(each));
  }));
  const shown = found.length > MOST_RESULTS ? ` The best ${MOST_RESULTS} are shown.` : "";
  document.getElementById("search-count").textContent = wanted.length
    ? `${found.length || "No"} ${found.length === 1 ? "place" : "places"} found for “${query}”.${shown}`
    : "Type some words into the search box.";
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
})();
