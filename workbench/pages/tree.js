/** @import {Place, Stretch} from "./types.js" */
import { button, h } from "./dom.js";
import { meaningOf } from "./glossary.js";

/** @type {[string, string][]} */
export const treeFormats = [
  ["png", "Picture (PNG)"],
  ["svg", "Drawing (SVG)"],
  ["pdf", "PDF"],
  ["tikz", "LaTeX (TikZ)"],
];

/** A window on a tree, which scrolls and zooms. The words stay in sight under a tree that is too tall. */
export class TreePane {
  /** @param {string} [scheme] for the meaning of the label that is pointed at */
  constructor(scheme = "") {
    this.window = h("div", { className: "tree-window", tabIndex: 0, role: "group", ariaLabel: "The tree" });
    const zooms = [
      button("−", () => this.zoom(this.scale / 1.2), { title: "Smaller" }),
      button("+", () => this.zoom(this.scale * 1.2), { title: "Larger" }),
      button("Fit", () => this.zoom(this.fitting()), { title: "Show the whole tree" }),
    ];
    this.element = h("div", "tree-pane", this.window, h("div", "zoom", zooms));
    this.scale = 1;
    this.isZoomed = false;
    this.window.onpointerover = ({ target }) => {
      const label = target instanceof Element ? target.closest("g:not(.word)") : null;
      const kind = label?.matches(".tag") ? "tags" : label?.matches(".function") ? "functions" : "labels";
      this.window.title = meaningOf(scheme, kind, label?.textContent ?? "");
    };
  }

  /** The branches, and under them the words. */
  get pictures() {
    return [...this.window.querySelectorAll("svg")];
  }

  /**
   * Shows one of the server's drawings, as large as is legible, with its match in sight.
   * @param {string} markup
   */
  show(markup) {
    const isFirst = this.pictures.length === 0;
    const { scrollLeft, scrollTop, scrollHeight } = this.window;
    this.window.replaceChildren(...cutAboveWords(markup));
    const settle = () => {
      if (!this.element.isConnected) return; // another hit has been opened meanwhile
      this.resize(this.isZoomed ? this.scale : Math.max(this.fitting(), 0.85));
      this.window.scrollTo(scrollLeft, this.window.scrollHeight - (isFirst ? 0 : scrollHeight - scrollTop));
      if (isFirst) this.reveal("g.marked");
    };
    if (this.element.isConnected) settle();
    else requestAnimationFrame(settle);
  }

  fitting() {
    const [branches, words] = this.pictures.map((picture) => picture.viewBox.baseVal);
    const tallest = Number.parseFloat(getComputedStyle(this.window).maxHeight) - 4;
    return branches && words ? Math.min((this.window.clientWidth - 4) / words.width, tallest / (branches.height + words.height), 1.15) : 1;
  }

  /** @param {number} scale */
  zoom(scale) {
    this.isZoomed = true;
    this.resize(Math.min(Math.max(scale, 0.1), 3));
  }

  /** @param {number} scale */
  resize(scale) {
    this.scale = scale;
    for (const picture of this.pictures) {
      picture.setAttribute("width", String(picture.viewBox.baseVal.width * scale));
      picture.setAttribute("height", String(picture.viewBox.baseVal.height * scale));
    }
  }

  /**
   * Scrolls the pane, and not the page, to some parts. If they do not all fit, the first and highest win.
   * @param {string} selector
   */
  reveal(selector) {
    const [branches, words] = this.pictures;
    if (!branches || !words) return;
    /** @param {Element} within */
    const boxes = (within) => [...within.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
    /** @type {(edges: number[], from: number, to: number) => number} */
    const shift = (edges, from, to) => Math.min(Math.max(Math.max(...edges) - to, 0), Math.min(...edges) - from);
    const view = this.window.getBoundingClientRect();
    const across = boxes(this.window).flatMap(({ left, right }) => [left, right]);
    const down = boxes(branches).flatMap(({ top, bottom }) => [top, bottom]);
    const [side, above] = [view.width / 8, 40];
    this.window.scrollBy(
      shift(across, view.left + side, view.right - side),
      shift(down, view.top + above, words.getBoundingClientRect().top),
    );
  }

  /**
   * Gives a class to the parts of just those nodes for which has is true.
   * @param {string} name
   * @param {(node: number) => unknown} has
   */
  classify(name, has) {
    for (const part of this.window.querySelectorAll("[data-node]")) part.classList.toggle(name, Boolean(has(nodeOf(part))));
  }
}

/**
 * Makes two pictures of a drawing: its branches, and its tags and words.
 * @param {string} markup
 */
function cutAboveWords(markup) {
  const branches = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(markup, "image/svg+xml").querySelector("svg"));
  const words = /** @type {SVGSVGElement} */ (branches.cloneNode());
  words.append(...branches.querySelectorAll("g.tag, g.word"));
  const { width, height } = branches.viewBox.baseVal;
  const cut = Math.min(height, ...[...words.querySelectorAll("rect")].map((box) => Number(box.getAttribute("y"))));
  branches.setAttribute("viewBox", `0 0 ${width} ${cut}`);
  words.setAttribute("viewBox", `0 ${cut} ${width} ${height - cut}`);
  words.setAttribute("aria-label", "its words");
  return [branches, words];
}

/**
 * The node that a part of a drawing stands for, or -1.
 * @param {EventTarget | null} part
 */
export const nodeOf = (part) => Number((part instanceof Element && part.closest("[data-node]")?.getAttribute("data-node")) || -1);

/**
 * The space before a word, which closing punctuation does not have.
 * @param {string} [word]
 */
export const spaceBefore = (word = "") => (/^[,.;:!?)\]]$/.test(word) ? "" : " ");

/**
 * A sentence with the words of a match marked, and named if there are several nodes.
 * @param {Stretch[]} stretches
 * @param {string[]} names
 * @param {number[]} [heads] the positions of words to underline
 */
export function marked(stretches, names, heads = []) {
  let position = 0;
  return stretches.flatMap(({ words, mark }, i) => {
    const text = words.flatMap((word) => [spaceBefore(word), heads.includes(position++) ? h("u", {}, word) : word]).slice(1);
    return [
      h(mark < 0 ? "span" : "mark", mark < 0 ? "" : `mark-${mark}`, text, mark >= 0 && names.length > 1 && h("sub", {}, names[mark])),
      spaceBefore(stretches[i + 1]?.words[0]),
    ];
  });
}

/** @param {Place} place */
export function placeName(place) {
  const file = place.source.split(/[/\\]/).pop();
  return `Sentence ${place.id} of ${place.document && place.document !== place.source ? `${place.document}, ` : ""}${file}`;
}

/**
 * What an address needs to name a sentence.
 * @param {Place} place
 */
export const keyOf = ({ source, sentence }) => ({ source, sentence });
