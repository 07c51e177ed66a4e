// The categories with their progress, and the estimate of precision.

import { $, bar, button, copyButton, fill, h, number, percent } from "./dom.js";
import { categoryNames, lexicon, view } from "./store.js";

function progress() {
  const tallies = new Map([null, ...categoryNames()].map((name) => [name, { open: 0, judged: 0 }]));
  for (const { category, state } of lexicon.rows.values()) {
    if (!["open", "accepted", "rejected", "dropped"].includes(state) || category === null) continue;
    for (const name of [null, category]) tallies.get(name)[state === "open" ? "open" : "judged"]++;
  }
  return tallies;
}

function estimate() {
  const { overall, categories, list } = lexicon.precision;
  const which = list > 1 ? "the terms to check since the last Grow" : "the proposed terms";
  if (!overall) return h("p.muted", {}, `Judge a random sample to learn how many of ${which} are right.`);
  const { share, low, high, judged, proposed, statement, matches } = overall;
  const own = categories.find(({ category }) => category === view.category);
  return [
    h("p.line", {}, h("b", {}, percent(share)), `of terms (${percent(low)} to ${percent(high)})`, copyButton(statement, "estimate")),
    matches && h("p.line.matches", {}, h("b", {}, percent(matches.share)), `of matches (${percent(matches.low)} to ${percent(matches.high)})`),
    h("p.muted", {}, judged < proposed
      ? `95% intervals, from ${number(judged)} drawn at random out of ${number(proposed)} terms in list ${list}, and as many by their matches.`
      : `All ${number(proposed)} terms in list ${list} are judged.`),
    own && h("p.muted", {}, `${own.category}: ${percent(own.share)} (${percent(own.low)} to ${percent(own.high)}), from ${own.judged}.`),
  ];
}

function earlier({ list, share, low, high, judged, proposed, statement }) {
  const figures = `List ${list}: ${percent(share)} (${percent(low)} to ${percent(high)}), from ${number(judged)} of ${number(proposed)}`;
  return h("p", {}, h("span.muted", {}, figures), copyButton(statement, list));
}

export function drawSidebar(show) {
  const tallies = progress();
  const entry = (category, label) => {
    const { open, judged } = tallies.get(category);
    return button(`category ${category}`, {
      className: "category",
      ariaCurrent: !view.sampling && category === view.category,
      title: `${label}: ${number(judged)} judged, ${number(open)} to check`,
      onclick: () => show({ category, sampling: false }),
    }, h("bdi", {}, label), h("span.number.muted", {}, open ? number(open) : "✓"), bar(open ? judged / (judged + open) : 1));
  };
  fill($("#categories"), entry(null, "All categories"), lexicon.categories.map(({ name, dimension }, index) => [
    dimension !== lexicon.categories[index - 1]?.dimension && h("h2", {}, dimension ?? "Categories"),
    entry(name, name),
  ]));
  const definition = lexicon.categories.find(({ name }) => name === view.category)?.definition;
  Object.assign($("#definition"), { textContent: definition ?? "", hidden: !definition || view.sampling });
  fill($("#estimate"), estimate());
  fill($("#earlier"), lexicon.precision.earlier.map(earlier).reverse());
  $("#spot-check span").textContent = view.sampling ? "Back to the queue" : "Spot check";
}
