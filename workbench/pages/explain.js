/** @import {Page} from "./page.js" */
/** @import {Draft, Place, Tree} from "./types.js" */
import { save } from "./api.js";
import { button, empty, fill, h, plural, svg } from "./dom.js";
import { exampleForm } from "./example.js";
import { keyOf, TreePane } from "./tree.js";

/** @typedef {{name: string, moves: string[], unproved: boolean}} Oracle */
/** @typedef {{node: number, words: number[]}} Item a word, or a phrase with the words that it has so far */

/** @type {Record<string, string>} */
const plans = {
  eager: "Swaps as soon as two items are in the wrong order.",
  lazy: "First finishes phrases with no gap anywhere in them.",
  lazier: "First finishes any phrase that is itself unbroken.",
  minimal: "Searches for the fewest swaps that will do.",
};

/** @type {Record<string, string>} */
const meanings = {
  shift: "takes the next item",
  swap: "second item goes back",
  "adj-left": "second item joins the top",
  "adj-right": "top item joins the second",
  pro: "top item heads a phrase",
};

/**
 * The stack, the buffer and the finished nodes after some moves that build a tree.
 * @param {Tree} tree
 * @param {string[]} moves
 */
function replay(tree, moves) {
  /** @type {Item[]} */
  const stack = [];
  const buffer = tree.nodes
    .flatMap(({ label, words }, node) => (label ? [] : [{ node, words }]))
    .sort((a, b) => (a.words[0] ?? 0) - (b.words[0] ?? 0));
  const begun = new Set(buffer.map(({ node }) => node));
  for (const move of moves) {
    if (move === "shift") stack.push(...buffer.splice(0, 1));
    else if (move === "swap") buffer.unshift(...stack.splice(-2, 1));
    else {
      const items = stack.splice(move.startsWith("adj") ? -2 : -1);
      const head = items.at(move === "adj-left" ? -1 : 0)?.node ?? 0;
      const node = items.length > 1 ? head : (tree.nodes[head]?.parent ?? 0);
      stack.push({ node, words: items.flatMap(({ words }) => words).sort((a, b) => a - b) });
      begun.add(node);
    }
  }
  return { stack, buffer, begun };
}

/**
 * @param {Tree} tree
 * @param {Item} item
 * @param {boolean} isMoved
 */
function chip(tree, { node, words }, isMoved) {
  const forms = words.map((position, i) => (i > 0 && position > (words[i - 1] ?? 0) + 1 ? "_ " : "") + tree.words[position]?.form);
  if (forms.length > 5) forms.splice(2, forms.length - 4, "…");
  const label = tree.nodes[node]?.label;
  return h("span", `item ${label ? "phrase" : ""} ${isMoved ? "moved" : ""}`, label && h("b", {}, label), forms.join(" "));
}

/**
 * One oracle at one step.
 * @param {Tree} tree
 * @param {Oracle} oracle
 * @param {number} step
 * @param {number} longest
 */
function column(tree, { name, moves, unproved }, step, longest) {
  const made = moves.slice(0, step);
  const { stack, buffer } = replay(tree, made);
  const move = step <= moves.length ? made.at(-1) : undefined;
  /** @param {string[]} some */
  const swaps = (some) => some.filter((each) => each === "swap").length;
  const ticks = moves.map((each, i) => (each === "swap" ? `M${i} 0h1v1h-1z` : "")).join("");
  const timeline = svg(
    "svg",
    { class: "timeline", viewBox: `0 0 ${longest} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("rect", { class: "all", width: moves.length, height: 1 }),
    svg("rect", { class: "made", width: made.length, height: 1 }),
    svg("path", { d: ticks }),
  );
  const [deepest, furthest] = [6, 10];
  return [
    h("h2", {}, name),
    h("p", "quiet plan", plans[name], unproved && " Here it gave up, so fewer may do."),
    h("p", {}, h("strong", {}, plural(swaps(moves), "swap")), ` (${swaps(made)} so far) in ${moves.length} moves`),
    timeline,
    h(
      "p",
      `move ${move === "swap" ? "swap" : ""}`,
      move ? [h("b", {}, move), ` ${meanings[move.split(":")[0] ?? ""]}`] : step > 0 ? "Finished." : "Not begun.",
    ),
    h("h3", {}, "Stack, top last"),
    h(
      "div",
      "items",
      stack.length > deepest && `${stack.length - deepest} more`,
      stack.slice(-deepest).map((item) => chip(tree, item, Boolean(move) && move !== "swap" && item === stack.at(-1))),
    ),
    h("h3", {}, "Buffer, next first"),
    h(
      "div",
      "items",
      buffer.slice(0, furthest).map((item, i) => chip(tree, item, move === "swap" && i === 0)),
      buffer.length > furthest && `${buffer.length - furthest} more`,
    ),
  ];
}

/**
 * @param {Page} page
 * @param {{draft: Draft, oracles: Oracle[], text: string}} derivations
 * @param {TreePane} pane
 */
function player(page, { draft: { tree }, oracles, text }, pane) {
  const longest = Math.max(...oracles.map(({ moves }) => moves.length));
  // The paper's three come first, since the minimal oracle often goes its own way.
  const partings = [oracles.slice(0, 3), oracles].map(
    (some) => some[0]?.moves.findIndex((move, i) => some.some(({ moves }) => moves[i] !== move)) ?? -1,
  );
  const parting = partings.find((step) => step >= 0) ?? -1;
  const slider = h("input", {
    type: "range",
    min: "0",
    max: String(longest),
    className: "spacer",
    ariaLabel: "Step",
    oninput: () => go(slider.valueAsNumber),
  });
  const [counter, caption] = [h("span", "counter"), h("p", "quiet")];
  let followed = Math.max(
    oracles.findIndex(({ name }) => name === page.param("follow")),
    0,
  );
  let [step, playing, noting] = [0, 0, 0];
  const cards = oracles.map((_, i) => h("section", { className: "card", onclick: () => follow(i) }));

  /** @param {number} to */
  function go(to) {
    step = Math.min(Math.max(to, 0), longest);
    slider.valueAsNumber = step;
    fill(counter, `Step ${step} of ${longest}`);
    for (const [i, oracle] of oracles.entries()) {
      const card = /** @type {HTMLElement} */ (cards[i]);
      fill(card, column(tree, oracle, step, longest));
      card.classList.toggle("followed", i === followed);
    }
    const { name, moves } = /** @type {Oracle} */ (oracles[followed]);
    const { begun, stack } = replay(tree, moves.slice(0, step));
    pane.classify("unbuilt", (node) => step > 0 && !begun.has(node));
    pane.classify("selected", (node) => node === stack.at(-1)?.node);
    pane.reveal("g.selected");
    fill(caption, `The tree as ${name} builds it. Click another oracle, or press 1 to ${oracles.length}, to follow that one.`);
    if (step === longest && playing) toggle();
    // Browsers limit how often an address may change.
    clearTimeout(noting);
    noting = setTimeout(() => page.note({ step: step || null, follow: followed ? name : null }), 150);
  }

  /** @param {number} i */
  function follow(i) {
    followed = i;
    go(step);
  }

  function toggle() {
    clearInterval(playing);
    playing = playing ? 0 : setInterval(() => go(step + 1), 700);
    play.ariaPressed = String(playing > 0);
    if (playing && step === longest) go(0);
  }

  function download() {
    const rows = Array.from({ length: longest }, (_, i) => [i + 1, ...oracles.map(({ moves }) => moves[i] ?? "")]);
    save(new Blob([["step", ...oracles.map(({ name }) => name)], ...rows].map((row) => `${row.join("\t")}\n`)), "derivations.tsv");
  }

  const play = button("Play", toggle, { key: "P" });
  const part = button("Where they part", () => go(parting + 1), { key: "D" });
  part.disabled = parting < 0;
  page.signal.addEventListener("abort", () => clearInterval(playing));
  const following = Object.fromEntries(oracles.map((_, i) => [i + 1, () => follow(i)]));
  page.keys({ arrowleft: () => go(step - 1), arrowright: () => go(step + 1), p: toggle, d: () => part.click(), ...following });
  go(Number.parseInt(page.param("step"), 10) || 0);
  return [
    h("div", "row", h("p", "prose large spacer", text), h("a", { href: page.link("explain") }, "Another sentence")),
    parting < 0 && h("p", "notice", "The oracles agree on this tree. Try one with more crossing branches."),
    h(
      "div",
      "row",
      button("Back", () => go(step - 1), { key: "←" }),
      button("Step", () => go(step + 1), { key: "→", className: "primary" }),
      play,
      part,
      slider,
      counter,
      button("Download", download),
    ),
    h("div", "oracles", cards),
    pane.element,
    caption,
  ];
}

/** @param {Page} page */
export function explain(page) {
  const [content, status, pane] = [h("div", "explain"), page.status(), new TreePane(page.corpus.scheme)];
  if (page.param("source") || page.param("example")) {
    status.run("Deriving the tree", async (signal) => {
      const derivations = await page.call("derivations", page.pick("source", "sentence", "example"), { signal });
      content.append(pane.element);
      pane.show(derivations.draft.svg);
      fill(content, player(page, derivations, pane));
    });
    return [status.element, content];
  }
  status.run("Looking for telling sentences", async (signal) => {
    /** @type {{place: Place, text: string, swaps: number[]}[]} */
    const sentences = await page.call("instructive", {}, { signal });
    const entries = sentences.map(({ place, text, swaps: [eager, lazy, lazier] }) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: page.link("explain", keyOf(place)) },
          h("span", "prose spacer clipped", text),
          h("span", "quiet", `eager ${eager}, lazy ${lazy}, lazier ${lazier}`),
        ),
      ),
    );
    const none = empty("The first sentences have no crossing branches", "Type one that has, or choose any hit under Ask.");
    fill(content, entries.length > 0 ? [h("h2", {}, "Or take one from the corpus, here with its swaps"), h("ul", "list", entries)] : none);
  });
  const lead =
    "The parser reads from left to right, and swaps words to bring the parts of a broken phrase together. The longer it waits, the fewer swaps it needs. Step through a tree to see why.";
  return [
    h(
      "div",
      "narrow",
      h("h1", {}, "How a tree is built"),
      h("p", "lead", lead),
      exampleForm(page, "Explain", true),
      status.element,
      content,
    ),
  ];
}
