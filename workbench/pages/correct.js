/** @import {Page} from "./page.js" */
/** @import {Child, Place} from "./types.js" */
import { button, empty, fill, h, percent, plural } from "./dom.js";
import { editor } from "./editor.js";
import { treebankFormats } from "./overview.js";
import { keyOf, placeName } from "./tree.js";

/** @typedef {{sentences: {place: Place, text: string, certainty: number}[], seen: number, rounds: number, whole: boolean}} Doubts */

/**
 * @param {Page} page
 * @param {{place: Place, text: string}} sentence
 * @param {Child} [remark]
 */
const entry = (page, { place, text }, remark) =>
  h(
    "li",
    {},
    h("a", { href: page.link("correct", keyOf(place)), title: placeName(place) }, remark, h("span", "prose spacer clipped", text)),
  );

/** @param {Page} page */
function doubts(page) {
  const [list, extent, status] = [h("div"), h("p", "row"), page.status()];
  /** @param {Doubts} found */
  function show({ sentences, seen, whole }) {
    const entries = sentences.map((sentence) => entry(page, sentence, h("span", "certainty", percent(sentence.certainty))));
    fill(
      list,
      entries.length > 0
        ? h("ul", "list", entries)
        : empty("None is left", whole ? "Every sentence has been corrected." : "Look further for more."),
    );
    fill(
      extent,
      h(
        "span",
        "quiet spacer",
        `Among ${whole ? "all" : "the first"} ${plural(seen, "sentence")}. The figure is how sure the parser is of a tree's phrases.`,
      ),
    );
  }
  /** @param {number} rounds */
  const load = (rounds) =>
    status.run("Looking for the parser's doubts", async (signal) => {
      /** @type {Doubts} */
      const found = await page.call("doubts", { rounds }, { signal, onProgress: show });
      show(found);
      if (!found.whole) extent.append(button("Look further", () => load(found.rounds + 1)));
    });
  load(1);
  return h("section", {}, h("h2", {}, "Least certain first"), extent, status.element, list);
}

/** @param {Page} page */
function corrections(page) {
  const [content, status] = [h("div"), page.status()];
  status.run("Reading your corrections", async (signal) => {
    /** @type {{sentences: {place: Place, text: string}[], path: string, model: string}} */
    const { sentences, path, model } = await page.call("corrections", {}, { signal });
    const command = `crossbranch train "${path}" --dev-fraction 0.1 --init ${model} -o mine.model`;
    const some = [
      h("div", "row", h("strong", "spacer", plural(sentences.length, "tree")), page.downloads("treebank", treebankFormats, {})),
      h(
        "ul",
        "list",
        sentences.map((sentence) => entry(page, sentence)),
      ),
      h(
        "details",
        {},
        h("summary", {}, "Teach the parser with them"),
        h("p", {}, "Once you have a hundred or so, run this in a terminal:"),
        h("pre", {}, command),
      ),
    ];
    fill(content, sentences.length > 0 ? some : h("p", "quiet", "None yet. Choose a sentence here, or any hit under Ask."));
  });
  return h("aside", "card", h("h2", {}, "Your corrections"), status.element, content);
}

/** @param {Page} page */
export function correct(page) {
  if (page.param("source")) return editor(page);
  return [
    h("h1", {}, "Correct trees"),
    h("p", "lead", "Your corrections make a treebank of their own, from which the parser can learn. The corpus stays as it is."),
    h("div", "judging", doubts(page), corrections(page)),
  ];
}
