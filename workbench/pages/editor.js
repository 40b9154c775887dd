/** @import {Page} from "./page.js" */
/** @import {Doubts} from "./correct.js" */
/** @import {Draft, Place} from "./types.js" */
import { Failure } from "./api.js";
import { button, fill, h, percent } from "./dom.js";
import { inspector, nameOf } from "./inspector.js";
import { Selection } from "./selection.js";
import { keyOf, placeName, spaceBefore, TreePane, treeFormats } from "./tree.js";

/** @typedef {{place: Place, before: string, after: string, original: Draft, latest: Draft, revision: string}} Opened */
/** @typedef {{alternatives: {draft: Draft, share: number, gains: string[], loses: string[]}[], support: Record<number, number>}} Suggestions */

/** A phrase with less of the parser's support is shown as doubtful. */
const doubtful = 0.7;

/** The sentences that this tab has passed over, which do not come up again at once. */
const skipped = new Set();

/**
 * The same for two drafts that would be saved alike.
 * @param {Draft} draft
 */
const contentOf = ({ tree }) => JSON.stringify(tree, (name, value) => (name === "fixed" ? undefined : value));

class Editor {
  /**
   * @param {Page} page
   * @param {Opened} opened
   */
  constructor(page, opened) {
    this.page = page;
    this.opened = opened;
    this.key = keyOf(opened.place);
    // A draft that is not saved outlasts a reload, and a visit to another view.
    this.shelf = page.link("correct", this.key);
    /** @type {{draft: Draft, revision: string}} */
    const { draft, revision } = JSON.parse(sessionStorage.getItem(this.shelf) ?? "null") ?? {
      draft: opened.latest,
      revision: opened.revision,
    };
    this.draft = draft;
    this.revision = revision;
    /** @type {Record<"undo" | "redo", Draft[]>} */
    this.history = { undo: draft === opened.latest ? [] : [opened.latest], redo: [] };
    /** @type {number[]} the nodes that wait for a place to move to */
    this.moving = [];
    /** @type {Suggestions["support"]} */
    this.support = {};
    this.queue = Promise.resolve();

    this.pane = new TreePane(page.corpus.scheme);
    this.selection = new Selection(draft.tree, () => this.showSelection());
    this.inspector = inspector(
      page.corpus,
      (kind, text) => this.change(kind, { text }),
      () => this.focus(),
    );
    this.status = page.status();
    this.suggesting = page.status();
    this.state = h("span", { role: "status" });
    this.hint = h("p", { className: "hint", ariaLive: "polite" });
    this.alternatives = h("ol", "list alternatives");
    this.words = draft.tree.words.map(({ form }, i) =>
      h("span", { onclick: (event) => this.click(this.selection.wordAt(i), event.shiftKey) }, form),
    );
    this.tools = this.makeTools();
    this.selection.bind(page, this.pane.window, {
      click: (place, adds) => this.click(place, adds),
      drop: (nodes, to) => this.move(nodes, to),
    });
    page.keys({ enter: () => this.moving.length > 0 && this.move(this.moving, this.selection.cursor) }, this.pane.window);
    addEventListener("beforeunload", (event) => this.isChanged && event.preventDefault(), { signal: page.signal });
  }

  get isChanged() {
    return contentOf(this.draft) !== contentOf(this.opened.latest);
  }

  makeTools() {
    /** @type {Record<string, () => unknown>} */
    const keys = { l: () => this.inspector.focus("label"), f: () => this.inspector.focus("function"), escape: () => this.pickUp([]) };
    /** @type {(text: string, key: string, title: string, action: () => unknown) => HTMLButtonElement} */
    const tool = (text, key, title, action) => {
      keys[key.toLowerCase()] = () => {
        this.focus();
        action();
      };
      return button(text, keys[key.toLowerCase()] ?? action, { key, title });
    };
    const tools = {
      move: tool("Move", "M", "Move what is selected into another phrase", () => this.pickUp(this.selection.nodes)),
      group: tool("Group", "G", "Make a phrase of what is selected", () =>
        this.change("group", { text: this.page.corpus.inventory.labels[0] ?? "X" }),
      ),
      ungroup: tool("Ungroup", "U", "Give a phrase's parts to its parent", () => this.change("ungroup")),
      fix: tool("Pin", "P", "Pin a phrase that is right, so that a new parse keeps it", () =>
        this.change(this.draft.tree.nodes[this.selection.cursor]?.fixed ? "unfix" : "fix"),
      ),
      again: tool("Parse the rest again", "R", "Take the parser's best tree that has the pinned phrases", () => this.parseAgain()),
      undo: tool("Undo", "Z", "", () => this.travel("undo", "redo")),
      redo: tool("Redo", "Y", "", () => this.travel("redo", "undo")),
      save: tool("Save", "S", "Add this tree to your corrections", () => this.save(false)),
      next: tool("Next", "N", "Go on to the least certain sentence that is left", () => this.next()),
    };
    tools.save.className = "primary";
    for (let n = 1; n <= 8; n++) keys[n] = () => this.alternatives.querySelectorAll("button")[n - 1]?.click();
    this.page.keys({ ...keys, "ctrl+z": () => this.travel("undo", "redo"), "ctrl+s": () => this.save(false) });
    return tools;
  }

  render() {
    const { page, opened, tools } = this;
    const { save, next, ...editing } = tools;
    const original = button("Back to the corpus's tree", () => this.inTurn(async () => this.adopt(opened.original)));
    const removal = button("Remove my correction", () => this.save(true), { className: "removal" });
    const files = page.downloads("tree", treeFormats, { ...this.key, corrected: 1 }, "Download the saved tree");
    const element = h(
      "div",
      "editor",
      h(
        "div",
        "row",
        h("a", { href: page.link("correct") }, "All sentences"),
        h("h1", "spacer", placeName(opened.place)),
        this.state,
        save,
        next,
      ),
      h(
        "p",
        "prose words",
        h("small", "quiet", opened.before),
        " ",
        ...this.words.map((word, i) => [word, spaceBefore(this.words[i + 1]?.textContent)]),
        h("small", "quiet", opened.after),
      ),
      this.status.element,
      h("section", "card", h("div", "row", Object.values(editing)), this.inspector.element, this.hint, this.pane.element),
      h("div", "row", h("h2", "spacer", "The parser's best trees"), original, removal, files),
      h("p", "quiet", "Each with the phrases that it would add (+) and take away (−). A gap is shown as _."),
      this.suggesting.element,
      this.alternatives,
    );
    return element;
  }

  focus() {
    this.pane.window.focus({ preventScroll: true });
  }

  /** @param {number[]} [selected] */
  show(selected = []) {
    const { tree, svg } = this.draft;
    this.pane.show(svg);
    this.pane.classify("fixed", (place) => tree.nodes[place]?.fixed);
    [this.selection.tree, this.moving, this.support] = [tree, [], {}];
    this.selection.set(selected);
    this.showState();
    fill(this.alternatives);
    this.suggesting.run("Parsing", async (signal) => this.showSuggestions(await this.page.call("suggest", {}, { body: { tree }, signal })));
  }

  showState() {
    const { isChanged, opened, tools, history } = this;
    if (isChanged) sessionStorage.setItem(this.shelf, JSON.stringify({ draft: this.draft, revision: this.revision }));
    else sessionStorage.removeItem(this.shelf);
    fill(this.state, isChanged ? "Changed, and not saved yet" : opened.revision ? "Saved" : "If it is right, save it as it is");
    this.state.className = isChanged ? "unsaved" : opened.revision ? "saved" : "quiet";
    this.state.closest(".editor")?.classList.toggle("corrected", Boolean(opened.revision));
    [tools.undo.disabled, tools.redo.disabled] = [history.undo.length === 0, history.redo.length === 0];
  }

  showSelection() {
    const { tree } = this.draft;
    const { nodes, cursor } = this.selection;
    const covered = new Set([...nodes, ...this.moving].flatMap((place) => tree.nodes[place]?.words ?? []));
    this.pane.classify("selected", (place) => nodes.includes(place));
    this.pane.classify("moving", (place) => this.moving.includes(place));
    this.pane.classify("covered", (place) => !tree.nodes[place]?.label && covered.has(tree.nodes[place]?.words[0] ?? -1));
    this.pane.reveal(`g[data-node="${cursor}"]`);
    for (const [position, word] of this.words.entries()) word.className = covered.has(position) ? "covered" : "";
    this.inspector.show(tree, this.moving.length > 0 ? [] : nodes);

    const { move, group, ungroup, fix } = this.tools;
    move.disabled = group.disabled = nodes.length === 0 || nodes.includes(0);
    ungroup.disabled = fix.disabled = move.disabled || nodes.some((place) => !tree.nodes[place]?.label);
    fix.ariaPressed = String(Boolean(tree.nodes[cursor]?.fixed));
    move.ariaPressed = String(this.moving.length > 0);
    fill(this.hint, this.advice());
  }

  advice() {
    const { nodes, cursor } = this.selection;
    /** @param {number[]} places */
    const names = (places) => places.map((place) => nameOf(this.draft.tree, place)).join(", ");
    if (this.moving.length > 0)
      return `Where does ${names(this.moving)} belong? Click that phrase, or go there with the arrows and press Enter. Esc cancels.`;
    if (nodes.length === 0)
      return "Click a word or a label, or use the arrows. Drag it onto the phrase where it belongs. The parser doubts the labels that are underlined.";
    const support = nodes.length === 1 ? this.support[cursor] : undefined;
    return `${names(nodes)}${support === undefined ? "" : `, of which the parser is ${percent(support)} sure`}. Shift-click or Space selects more.`;
  }

  /** @param {Suggestions} suggestions */
  showSuggestions({ alternatives, support }) {
    this.support = support;
    this.pane.classify("doubtful", (place) => (support[place] ?? 1) < doubtful);
    fill(this.hint, this.advice());
    // What sets a tree apart from the others comes first, since there is room for only a few.
    const everywhere = alternatives.flatMap(({ gains, loses }) => [...gains, ...loses]);
    /** @param {string} phrase */
    const times = (phrase) => everywhere.filter((other) => other === phrase).length;
    /** @type {(className: string, sign: string, phrases: string[]) => HTMLElement[]} */
    const some = (className, sign, phrases) => {
      const rarest = phrases.toSorted((a, b) => times(a) - times(b)).slice(0, 4);
      if (phrases.length > rarest.length) rarest.push(`${phrases.length - rarest.length} more`);
      return rarest.map((text) => h("span", className, `${sign} ${text}`));
    };
    const entries = alternatives.map(({ draft, share, gains, loses }, i) => {
      const differences = [...some("gain", "+", gains), ...some("loss", "−", loses)];
      const onclick = () => {
        this.focus();
        this.inTurn(async () => this.adopt(draft));
        this.pane.element.scrollIntoView({ block: "nearest" });
      };
      const text = h("span", "row spacer", differences.length > 0 ? differences : "The same phrases as now");
      return h(
        "li",
        {},
        h("button", { type: "button", onclick }, h("kbd", {}, String(i + 1)), h("span", "certainty", percent(share)), text),
      );
    });
    fill(this.alternatives, entries);
  }

  /**
   * Changes come one after another, each on the tree that the last has left.
   * @param {() => Promise<unknown>} action
   */
  inTurn(action) {
    this.queue = this.queue.then(async () => {
      this.status.clear();
      await action().catch((error) => {
        this.status.fail(error);
        if (error instanceof Failure && error.details.overtaken)
          this.status.element.firstElementChild?.append(button("Show theirs (Undo brings yours back)", () => this.takeTheirs()));
        if (!this.page.signal.aborted) this.showSelection();
      });
    });
  }

  /**
   * @param {Draft} draft
   * @param {number[]} [selected]
   */
  adopt(draft, selected) {
    this.history = { undo: [...this.history.undo, this.draft], redo: [] };
    this.draft = draft;
    this.show(selected);
  }

  /**
   * @param {"undo" | "redo"} from
   * @param {"undo" | "redo"} to
   */
  travel(from, to) {
    this.inTurn(async () => {
      const draft = this.history[from].pop();
      if (!draft) return;
      this.history[to].push(this.draft);
      this.draft = draft;
      this.show();
    });
  }

  /**
   * @param {string} kind
   * @param {{nodes?: number[], to?: number, text?: string}} [details]
   */
  change(kind, details) {
    const [change, shape] = [{ kind, nodes: this.selection.nodes, ...details }, this.shape()];
    this.inTurn(async () => {
      if (shape !== this.shape()) return; // its numbers would now name other nodes
      const { draft, selected } = await this.page.call("edit", {}, { body: { tree: this.draft.tree, change } });
      const isReshaped = ["move", "group", "ungroup"].includes(kind);
      this.adopt(draft, isReshaped ? selected : this.selection.nodes);
      if (kind === "group") this.inspector.focus("label");
    });
  }

  shape() {
    return JSON.stringify(this.draft.tree.nodes.map(({ words }) => words));
  }

  /**
   * @param {number} place
   * @param {boolean} adds
   */
  click(place, adds) {
    this.focus(); // first, so that a field's change is for the node that it was typed for
    if (this.moving.length > 0) this.move(this.moving, place);
    else this.selection.choose(place, adds);
  }

  /** @param {number[]} nodes */
  pickUp(nodes) {
    this.moving = nodes;
    this.selection.set(nodes.slice(-1));
  }

  /**
   * @param {number[]} nodes
   * @param {number} target a phrase, or a word of it
   */
  move(nodes, target) {
    const node = this.draft.tree.nodes[target];
    if (node) this.change("move", { nodes, to: node.label ? target : node.parent });
  }

  parseAgain() {
    this.inTurn(async () => {
      /** @type {Suggestions} */
      const { alternatives } = await this.page.call("suggest", {}, { body: { tree: this.draft.tree } });
      if (alternatives[0]) this.adopt(alternatives[0].draft);
    });
  }

  /** @param {boolean} remove */
  save(remove) {
    this.inTurn(async () => {
      const { draft, opened } = this;
      // It goes through even if the page is left.
      const { revision } = await this.page.call("correction", this.key, {
        body: { tree: draft.tree, revision: this.revision, remove },
        signal: undefined,
      });
      this.revision = opened.revision = revision;
      opened.latest = remove ? opened.original : draft;
      if (remove) this.adopt(opened.original);
      else this.showState();
    });
  }

  takeTheirs() {
    this.inTurn(async () => {
      this.opened = await this.page.call("draft", this.key);
      this.revision = this.opened.revision;
      this.adopt(this.opened.latest);
    });
  }

  next() {
    const { page } = this;
    this.inTurn(async () => {
      if (this.isChanged) throw new Failure({ message: "save your changes first, or undo them" });
      skipped.add(this.shelf);
      await this.status.run("Looking for the next sentence", async (signal) => {
        /** @type {Doubts} */
        const { sentences } = await page.call("doubts", {}, { signal });
        const links = sentences.map(({ place }) => page.link("correct", keyOf(place)));
        page.go(links.find((link) => !skipped.has(link)) ?? page.link("correct"));
      });
    });
  }
}

/** @param {Page} page */
export function editor(page) {
  const status = page.status();
  const element = h("div", {}, status.element);
  status.run("Fetching the tree", async (signal) => {
    const opened = new Editor(page, await page.call("draft", page.pick("source", "sentence"), { signal }));
    fill(element, opened.render());
    opened.show();
    opened.focus();
  });
  return [element];
}
