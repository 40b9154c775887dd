/** @import {Page} from "./page.js" */
/** @import {Tree} from "./types.js" */
import { nodeOf } from "./tree.js";

/** The nodes of a tree that are selected: the one at the cursor, and others that are kept. */
export class Selection {
  /**
   * @param {Tree} tree
   * @param {() => void} onchange
   */
  constructor(tree, onchange) {
    this.tree = tree;
    this.onchange = onchange;
    this.cursor = -1;
    /** @type {Set<number>} */
    this.kept = new Set();
  }

  get nodes() {
    return [...new Set([...this.kept, this.cursor])].filter((place) => place >= 0);
  }

  /** @param {number[]} places */
  set(places) {
    this.kept = new Set(places.slice(0, -1));
    this.cursor = places.at(-1) ?? -1;
    this.onchange();
  }

  /**
   * @param {number} place
   * @param {boolean} adds it to the selection, or takes it out again
   */
  choose(place, adds) {
    const { nodes } = this;
    this.set(!adds ? [place] : nodes.includes(place) ? nodes.filter((other) => other !== place) : [...nodes, place]);
  }

  /** @param {number} position */
  wordAt(position) {
    return this.tree.nodes.findIndex(({ label, words }) => !label && words[0] === position);
  }

  /**
   * The word beside a word, and beside a phrase its sibling or else the next word.
   * @param {number} step
   */
  beside(step) {
    const { nodes } = this.tree;
    const node = nodes[this.cursor];
    if (!node) return -1;
    const siblings = nodes.flatMap(({ parent }, place) => (node.label && parent === node.parent ? [place] : []));
    return siblings[siblings.indexOf(this.cursor) + step] ?? this.wordAt((node.words.at(step > 0 ? -1 : 0) ?? 0) + step);
  }

  /**
   * Lets the keys and the pointer select in an element.
   * @param {Page} page
   * @param {HTMLElement} element
   * @param {{click: (place: number, adds: boolean) => void, drop: (nodes: number[], target: number) => void}} actions
   */
  bind(page, element, { click, drop }) {
    /** @type {(to: () => number) => (event: KeyboardEvent) => void} */
    const go = (to) => (event) => {
      if (event.shiftKey && this.cursor >= 0) this.kept.add(this.cursor);
      const place = this.cursor < 0 ? this.wordAt(0) : to();
      if (place >= 0) this.cursor = place;
      this.onchange();
    };
    const keep = () => {
      if (this.cursor >= 0 && !this.kept.delete(this.cursor)) this.kept.add(this.cursor);
      this.onchange();
    };
    const keys = {
      arrowleft: go(() => this.beside(-1)),
      arrowright: go(() => this.beside(1)),
      arrowup: go(() => this.tree.nodes[this.cursor]?.parent ?? -1),
      arrowdown: go(() => (this.tree.nodes[this.cursor]?.label ? this.cursor + 1 : -1)),
      " ": keep,
    };
    page.keys(keys, element);

    let pressed = -1;
    element.onpointerdown = (event) => {
      pressed = event.button === 0 ? nodeOf(event.target) : -1;
    };
    element.onpointermove = (event) =>
      element.classList.toggle("dragging", event.buttons === 1 && pressed >= 0 && nodeOf(event.target) !== pressed);
    element.onpointerup = (event) => {
      const [from, to] = [pressed, nodeOf(event.target)];
      pressed = -1;
      element.classList.remove("dragging");
      if (from < 0 || to < 0) return;
      if (from === to) click(to, event.shiftKey || event.ctrlKey || event.metaKey);
      else drop(this.nodes.includes(from) ? this.nodes : [from], to);
    };
  }
}
