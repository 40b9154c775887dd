/** @import {Place, Stretch} from "./types.js" */
import { button, h } from "./dom.js";

/** @type {[string, string][]} */
export const treeFormats = [
  ["png", "Picture (PNG)"],
  ["svg", "Drawing (SVG)"],
  ["pdf", "PDF"],
  ["tikz", "LaTeX (TikZ)"],
];

/** A window on a tree, which scrolls and zooms. */
export class TreePane {
  constructor() {
    this.window = h("div", { className: "tree-window", tabIndex: 0, role: "group", ariaLabel: "The tree" });
    const zooms = [
      button("−", () => this.zoom(this.scale / 1.2), { title: "Smaller" }),
      button("+", () => this.zoom(this.scale * 1.2), { title: "Larger" }),
      button("Fit", () => this.zoom(this.fitting()), { title: "Show the whole tree" }),
    ];
    this.element = h("div", "tree-pane", this.window, h("div", "zoom", zooms));
    this.scale = 1;
    this.isZoomed = false;
  }

  get picture() {
    return this.window.querySelector("svg");
  }

  /**
   * Shows one of the server's drawings, as large as is legible, with its words in sight.
   * @param {string} markup
   */
  show(markup) {
    const isFirst = !this.picture;
    const { scrollLeft, scrollTop, scrollHeight } = this.window;
    this.window.replaceChildren(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);
    const settle = () => {
      this.resize(this.isZoomed ? this.scale : Math.max(this.fitting(), 0.85));
      this.window.scrollTo(scrollLeft, this.window.scrollHeight - (isFirst ? 0 : scrollHeight - scrollTop));
      if (isFirst) this.reveal(this.window.querySelector("g.word.marked"));
    };
    if (this.element.isConnected) settle();
    else requestAnimationFrame(settle);
  }

  fitting() {
    const box = this.picture?.viewBox.baseVal;
    const tallest = Number.parseFloat(getComputedStyle(this.window).maxHeight) - 4;
    return box ? Math.min((this.window.clientWidth - 4) / box.width, tallest / box.height, 1.15) : 1;
  }

  /** @param {number} scale */
  zoom(scale) {
    this.isZoomed = true;
    this.resize(Math.min(Math.max(scale, 0.1), 3));
  }

  /** @param {number} scale */
  resize(scale) {
    const picture = this.picture;
    this.scale = scale;
    picture?.setAttribute("width", String(picture.viewBox.baseVal.width * scale));
    picture?.setAttribute("height", String(picture.viewBox.baseVal.height * scale));
  }

  /**
   * Scrolls the pane, and not the page, if a part is out of sight.
   * @param {Element | null} part
   */
  reveal(part) {
    if (!part) return;
    const [box, view] = [part.getBoundingClientRect(), this.window.getBoundingClientRect()];
    const margin = 24;
    if (box.left < view.left + margin || box.right > view.right - margin) this.window.scrollLeft += box.left - view.left - view.width / 3;
    if (box.top < view.top || box.bottom > view.bottom) this.window.scrollTop += box.top - view.top - view.height / 2;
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
 * The node that a part of a drawing stands for, or -1.
 * @param {EventTarget | null} part
 */
export const nodeOf = (part) => Number((part instanceof Element && part.closest("[data-node]")?.getAttribute("data-node")) || -1);

/**
 * A sentence with the words of a match marked, and named if there are several nodes.
 * @param {Stretch[]} stretches
 * @param {string[]} names
 */
export function marked(stretches, names) {
  return stretches.flatMap(({ words, mark }) => {
    const name = names.length > 1 && h("sub", {}, names[mark]);
    return [mark < 0 ? words.join(" ") : h("mark", `mark-${mark}`, words.join(" "), name), " "];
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
