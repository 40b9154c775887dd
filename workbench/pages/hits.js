/** @import {Page, Status} from "./page.js" */
/** @import {Counts, Params, Place, Stretch} from "./types.js" */
import { button, empty, figure, fill, h } from "./dom.js";
import { keyOf, marked, placeName, TreePane, treeFormats } from "./tree.js";

/** @typedef {{place: Place, stretches: Stretch[], marks: number[], values: string[]}} Hit */
/** @typedef {{names: string[], columns: string[], syntax: string, text: string}} Question */

const contextWords = 8;

/**
 * Cuts a sentence where its match begins, and shortens its two ends.
 * @param {Stretch[]} stretches
 * @param {string[]} names
 */
function concordance(stretches, names) {
  const rest = [...stretches];
  const before = rest.length > 1 && rest[0]?.mark === -1 ? (rest.shift()?.words ?? []) : [];
  const last = rest.at(-1);
  if (last?.mark === -1 && last.words.length > contextWords)
    rest.splice(-1, 1, { mark: -1, words: [...last.words.slice(0, contextWords), "…"] });
  return [
    h("span", "before prose", h("bdi", {}, marked([{ words: before.slice(-2 * contextWords), mark: -1 }], []))),
    h("span", "prose", marked(rest, names)),
  ];
}

/**
 * A hit's sentence among its neighbours, and its tree.
 * @param {Page} page
 * @param {Hit} hit
 * @param {Question} question
 */
function detail(page, { place, stretches, marks, values }, { names, columns }) {
  const [status, pane] = [page.status(), new TreePane(page.corpus.scheme)];
  const element = h("div", "detail", status.element);
  const key = { ...keyOf(place), mark: marks };
  status.run("Fetching the tree", async (signal) => {
    /** @type {{before: string, after: string, fields: string[][], svg: string}} */
    const { before, after, fields, svg } = await page.call("sentence", key, { signal });
    const facts = [...fields, ...columns.map((name, i) => [name, values[i]])].map(([name, value]) => `${name}: ${value || "none"}`);
    fill(
      element,
      h("p", "prose", h("span", "quiet", before), " ", marked(stretches, names), h("span", "quiet", after)),
      pane.element,
      h(
        "div",
        "row",
        h("span", "quiet spacer", [placeName(place), ...facts].join(" · ")),
        h("a", { className: "button", href: page.link("correct", keyOf(place)) }, "Correct this tree"),
        h("a", { className: "button", href: page.link("explain", keyOf(place)) }, "Explain"),
        page.downloads("tree", treeFormats, key),
      ),
    );
    pane.show(svg);
    element.parentElement?.scrollIntoView({ block: "nearest" });
  });
  return element;
}

/**
 * The concordance, a page at a time. The count follows once the first hits are there.
 * @param {Page} page
 * @param {Params} asked
 * @param {Status} status
 * @param {Status} counting
 * @param {(counts: Counts) => void} summarise
 */
export function hits(page, asked, status, counting, summarise) {
  const from = Number(page.param("from")) || 0;
  const [list, footer] = [h("ol", "hits"), h("div", "row")];
  /** @type {Question} */
  let question;
  /** @type {{line: HTMLElement, hit: Hit}[]} */
  let shown = [];
  let open = -1;

  /** @param {number} index or -1 to close the one that is open */
  function choose(index) {
    list.querySelector(".detail")?.remove();
    open = index;
    shown.forEach(({ line }, i) => {
      line.ariaExpanded = String(i === index);
    });
    const chosen = shown[index];
    chosen?.line.after(detail(page, chosen.hit, question));
    page.note({ hit: chosen ? from + index + 1 : null });
  }

  /** @param {Hit | Question} found */
  function add(found) {
    if ("names" in found) {
      question = found;
      return;
    }
    const index = shown.length;
    const variant = found.values[question.columns.indexOf("variant")];
    const line = h(
      "button",
      { type: "button", ariaExpanded: "false", onclick: () => choose(index === open ? -1 : index) },
      h("span", "quiet", figure(from + index + 1)),
      concordance(found.stretches, question.names),
      h("span", "quiet", variant),
    );
    shown.push({ line, hit: found });
    list.append(h("li", {}, line));
    if (page.param("hit") === String(from + index + 1)) choose(index);
  }

  /** @type {(pageSize: number, total?: number) => void} */
  function showFooter(pageSize, total = Number.POSITIVE_INFINITY) {
    /** @type {(text: string, start: number) => HTMLElement} */
    const turn = (text, start) => button(text, () => page.go(page.with({ from: start || null, hit: null })));
    const advice = page.param("example")
      ? "Pick fewer words, allow any word for one of them, or allow them in any order."
      : "Check the spelling of words and labels, in which capitals matter, or ask for less.";
    if (shown.length === 0) fill(list, empty(from > 0 ? "No more hits" : "No hits", from > 0 ? null : advice));
    fill(
      footer,
      from > 0 && turn("Previous hits", Math.max(from - pageSize, 0)),
      shown.length === pageSize && from + pageSize < total && turn("Next hits", from + pageSize),
      shown.length > 0 && h("span", "quiet", "Click a line for its tree, or use ", h("kbd", {}, "↓"), h("kbd", {}, "↑")),
      h("details", "expanded", h("summary", {}, "The query as it ran"), h("pre", {}, question.text.trim())),
    );
  }

  /** @param {number} step */
  function move(step) {
    const index = Math.min(Math.max(open + step, 0), shown.length - 1);
    if (index !== open) choose(index);
    shown[index]?.line.focus({ preventScroll: true });
  }
  page.keys({ arrowdown: () => move(1), arrowup: () => move(-1) });
  status.run("Searching", async (signal) => {
    shown = [];
    fill(list);
    const { pageSize } = await page.call("hits", { ...asked, from }, { signal, onProgress: add });
    showFooter(pageSize);
    counting.run("Counting all hits", async (signal) => {
      /** @type {Counts} */
      const counts = await page.call("counts", asked, { signal });
      summarise(counts);
      showFooter(pageSize, counts.matches);
    });
  });
  return h("div", {}, list, footer);
}
