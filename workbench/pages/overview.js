/** @import {Page} from "./page.js" */
import { button, figure, fill, h, percent, table, warnings } from "./dom.js";
import { notices, parsing } from "./start.js";

/**
 * @typedef {object} Size
 * @property {number} sentences
 * @property {number} words
 * @property {object} swaps
 * @property {number} swaps.sentences those that are measured
 * @property {number} swaps.discontinuous_sentences
 * @property {Record<string, {swaps: number, plain_swaps_mean: number, plain_jump_mean: number}>} swaps.table2
 * @property {{phrases: number, discontinuous_phrases: number, sentences_by_gap_degree: Record<string, number>}} [swaps.shapes]
 */

/** @type {[string, string][]} */
export const treebankFormats = [
  ["export", "NEGRA export"],
  ["tigerxml", "TIGER-XML"],
  ["conllu", "CoNLL-U"],
  ["discbracket", "Brackets with word numbers"],
];

/** @type {Record<string, string>} */
const schemes = { alpino: "Alpino and Lassy", negra: "NEGRA and TIGER", penn: "Penn Treebank" };

/** @param {Page} page */
function unparsed(page) {
  const { language, element, parse } = parsing(page);
  const go = button("Parse it", () => parse(new Blob(), () => ({})), { className: "primary" });
  const lead = h("p", "lead", "This has no trees yet. Its parse is kept apart, and you find it again under Start.");
  return [h("div", "narrow", h("h1", {}, page.corpus.name), lead, h("div", "row", go, language), element)];
}

/** @param {Page} page */
function origin(page) {
  const { corpus } = page;
  const { model, model_file, model_hash, ...settings } = corpus.provenance ?? {};
  const parser = model_hash && `Parsed by the model ${model ?? model_file ?? ""} (${model_hash.slice(0, 12)}), so some are wrong`;
  const recorded = Object.entries(settings)
    .filter(([, value]) => value !== "false" && value !== "0")
    .map(([name, value]) => `${name}: ${value}`);
  const index = h("div");
  const status = page.status();
  const showIndex = () =>
    fill(index, corpus.indexed ? "Yes" : ["None. It speeds up a large corpus. ", button("Build it", build), status.element]);
  const build = () =>
    status.run("Building the index", async (signal) => {
      await page.call("index", {}, { body: new Blob(), signal });
      corpus.indexed = true;
      showIndex();
    });
  showIndex();
  /** @type {[string, string | HTMLElement][]} */
  const facts = [
    ["Trees", parser || "Read from a treebank. It does not say whether people or a parser made them"],
    ["Language", corpus.language || "Not recognised"],
    ["Annotation", `${schemes[corpus.scheme] ?? "Not recognised"}, with the head rules “${corpus.heads}”`],
    ["Files", figure(corpus.files)],
    ["Columns", corpus.columns.join(", ")],
    ["Index", index],
    ["Your work", h("code", {}, corpus.folder)],
    ["Settings", recorded.length > 0 ? h("details", {}, h("summary", {}, "As they were recorded"), h("pre", {}, recorded.join("\n"))) : ""],
  ];
  return h(
    "dl",
    {},
    facts.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])),
  );
}

/** @param {Page} page */
export function overview(page) {
  if (!page.corpus.hasTrees) return unparsed(page);
  const [tiles, swapTable, status] = [h("div", "tiles"), h("div"), page.status()];
  /** @param {Size} size */
  function show({ sentences, words, swaps }) {
    const { phrases = 0, discontinuous_phrases = 0, sentences_by_gap_degree = {} } = swaps.shapes ?? {};
    const figures = [
      [figure(sentences), sentences === 1 ? "sentence" : "sentences"],
      [figure(words), words === 1 ? "word" : "words"],
      [percent(swaps.discontinuous_sentences / (swaps.sentences || 1), 1), "of sentences have crossing branches"],
      [percent(discontinuous_phrases / (phrases || 1), 1), "of phrases have a gap"],
    ];
    fill(
      tiles,
      figures.map(([value, name]) => h("div", "card", h("strong", {}, value), name)),
    );
    const order = ["eager", "lazy", "lazier"];
    const oracles = Object.entries(swaps.table2).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const rows = oracles.map(([name, row]) => [name, figure(row.swaps), figure(row.plain_swaps_mean, 2), figure(row.plain_jump_mean, 2)]);
    const degrees = Object.entries(sentences_by_gap_degree);
    fill(
      swapTable,
      table(["Oracle", "Swaps", "Per crossing sentence", "Words jumped per swap"], rows, 1),
      table(["Most gaps in a phrase", ...degrees.map(([gaps]) => gaps)], [["Sentences", ...degrees.map(([, count]) => figure(count))]], 1),
    );
  }
  status.run("Still counting", async (signal) => {
    tiles.classList.add("partial");
    show(await page.call("overview", {}, { signal, onProgress: show }));
    tiles.classList.remove("partial");
  });
  const explain = h("a", { href: page.link("explain") }, "See it happen");
  return [
    h(
      "div",
      "row",
      h("h1", "spacer", page.corpus.name),
      page.downloads("corpus", [["parquet", "Parquet, for R or Python"], ...treebankFormats], {}, "Download the trees"),
      h("a", { className: "button primary", href: page.link("ask") }, "Ask a question"),
    ),
    ...warnings(notices.get(page.param("corpus")) ?? []),
    tiles,
    status.element,
    h(
      "div",
      "halves",
      h("section", "card", h("h2", {}, "Where it comes from"), origin(page)),
      h(
        "section",
        "card",
        h("h2", {}, "Swaps"),
        h("p", "quiet", "A parser builds crossing branches by swapping words. An oracle is a plan for when to swap. ", explain, "."),
        swapTable,
      ),
    ),
  ];
}
