/** @import {Page} from "./page.js" */
/** @import {Draft} from "./types.js" */
import { button, fill, form, h, select } from "./dom.js";
import { meaningOf } from "./glossary.js";
import { nodeOf, TreePane } from "./tree.js";

/** @type {Record<string, string>} */
const samples = {
  nl: "Ik heb een boek gekocht dat mooi is.",
  de: "Ich habe ein Buch gekauft, das schön ist.",
  en: "A man came in who nobody knew.",
};

/**
 * The field for a sentence to parse.
 * @param {Page} page
 * @param {string} action
 * @param {boolean} autofocus
 */
export function exampleForm(page, action, autofocus) {
  const sample = samples[page.corpus.code] ?? "";
  const text = h("input", {
    className: "prose spacer",
    value: page.param("example"),
    placeholder: sample,
    required: !sample,
    ariaLabel: "Example sentence",
    autofocus,
  });
  return form("row", () => page.go(page.link(page.view, { example: text.value.trim() || sample })), text, h("button", {}, action));
}

/**
 * Makes a query of the words that are picked in an example, and puts it in the box.
 * @param {Page} page
 * @param {HTMLTextAreaElement} box
 */
export function example(page, box) {
  const typing = exampleForm(page, "Parse", !page.param("example"));
  if (!page.param("example"))
    return h("div", "example", h("p", "quiet", "Type a short sentence with the construction that you are looking for."), typing);

  /** @type {Map<number, string>} what each picked word must share, by its position */
  const picks = new Map(page.params.getAll("pick").map((pick) => [Number.parseInt(pick, 10), pick.split(":")[1] ?? "tag"]));
  const [words, status, pane] = [h("div", "picks"), page.status(), new TreePane(page.corpus.scheme)];
  const anyOrder = h("input", { type: "checkbox", checked: page.params.has("anyorder"), onchange: () => refresh(true) });
  const drawing = h("details", { open: !page.param("q"), hidden: true }, h("summary", {}, "Its tree"), pane.element);
  /** @type {Draft | undefined} */
  let draft;
  /** @type {{toggle: HTMLElement, likeness: HTMLSelectElement}[]} */
  let controls = [];

  /** @param {number} position */
  function toggle(position) {
    if (!picks.delete(position)) picks.set(position, "tag");
    refresh(true);
  }

  /** @param {Draft} parsed */
  function build(parsed) {
    controls = parsed.tree.words.map((word, position) => {
      /** @type {[string, string][]} */
      const likenesses = [
        ["tag", `any ${word.tag}`],
        ["lemma", "this lemma"],
        ["word", "this word"],
        ["any", "any word"],
      ];
      const likeness = select(
        likenesses.filter(([by]) => by !== "lemma" || word.lemma),
        { ariaLabel: `What may stand for ${word.form}`, title: `${word.tag} ${meaningOf(page.corpus.scheme, "tags", word.tag)}` },
      );
      likeness.onchange = () => {
        picks.set(position, likeness.value);
        refresh(true);
      };
      return { toggle: button(word.form, () => toggle(position), { className: "prose" }), likeness };
    });
    fill(
      words,
      controls.map((control) => h("div", {}, control.toggle, control.likeness)),
    );
    drawing.hidden = false;
    pane.show(parsed.svg);
  }

  function showPicks() {
    controls.forEach((control, position) => {
      control.toggle.ariaPressed = String(picks.has(position));
      control.likeness.hidden = !picks.has(position);
      control.likeness.value = picks.get(position) ?? "tag";
    });
    pane.classify("selected", (place) => draft?.tree.nodes[place]?.label === "" && picks.has(draft.tree.nodes[place].words[0] ?? -1));
  }

  /** @param {boolean} isChanged or else the box has the address's query, which may have been edited */
  function refresh(isChanged) {
    page.note({ pick: [...picks].map((pick) => pick.join(":")), anyorder: anyOrder.checked ? 1 : null });
    showPicks();
    if (isChanged) box.value = "";
    status.run("Parsing", async (signal) => {
      /** @type {Draft & {query: string}} */
      const answer = await page.call("example", page.pick("example", "pick", "anyorder"), { signal });
      if (!draft) build(answer);
      draft = answer;
      box.value ||= answer.query;
      showPicks();
    });
  }

  pane.window.onclick = (event) => {
    const under = draft?.tree.nodes[nodeOf(event.target)]?.words ?? [];
    const werePicked = under.every((position) => picks.has(position));
    for (const position of under) {
      if (werePicked) picks.delete(position);
      else picks.set(position, picks.get(position) ?? "tag");
    }
    if (under.length > 0) refresh(true);
  };
  refresh(false);
  const advice = h("p", "quiet", "Click the words that make the construction, and say what may stand in their place. Then search.");
  return h("div", "example", typing, advice, words, h("label", "row", anyOrder, "Allow them in any order"), drawing, status.element);
}
