/** @import {Corpus, Tree} from "./types.js" */
import { button, field, fill, h } from "./dom.js";
import { meaningOf } from "./glossary.js";

/**
 * Names a node by its label and its words.
 * @param {Tree} tree
 * @param {number} place
 */
export function nameOf(tree, place) {
  const { label = "", words = [] } = tree.nodes[place] ?? {};
  const forms = words.map((position, i) => (i > 0 && position > (words[i - 1] ?? 0) + 1 ? "_ " : "") + tree.words[position]?.form);
  if (forms.length > 7) forms.splice(4, forms.length - 6, "…");
  return `${label} “${forms.join(" ")}”`.trim();
}

/**
 * The fields of the selected node.
 * @param {Corpus} corpus
 * @param {(kind: string, text: string) => void} change
 * @param {() => void} leave
 */
export function inspector({ inventory, scheme }, change, leave) {
  const lists = /** @type {const} */ (["labels", "functions", "tags"]).map((id) =>
    h("datalist", { id }, ...inventory[id].map((value) => h("option", { value, label: meaningOf(scheme, id, value) }))),
  );
  /** @param {string} kind */
  function input(kind) {
    const element = h("input", { spellcheck: false, size: kind === "morph" ? 16 : 8, onchange: () => change(kind, element.value) });
    element.onkeydown = ({ key }) => {
      if (key === "Escape") element.value = element.defaultValue;
      // A suggestion that Enter takes comes into the field only after this event.
      if (key === "Enter" || key === "Escape") setTimeout(leave);
    };
    return element;
  }
  const inputs = { label: input("label"), function: input("function"), lemma: input("lemma"), morph: input("morph") };
  const fields = {
    label: field("Label", inputs.label),
    function: field("Function", inputs.function),
    lemma: field("Lemma", inputs.lemma),
    morph: field("Morphology", inputs.morph),
  };
  fields.label.append(h("kbd", { ariaHidden: "true" }, "L"));
  fields.function.append(h("kbd", { ariaHidden: "true" }, "F"));
  inputs.function.setAttribute("list", "functions");
  const remarks = h("span", "row quiet");

  /**
   * @param {Tree} tree
   * @param {number[]} places
   */
  function show(tree, places) {
    const node = places.length === 1 && places[0] !== 0 ? tree.nodes[places[0] ?? -1] : undefined;
    const word = node?.label === "" ? tree.words[node.words[0] ?? -1] : undefined;
    const values = { label: word?.tag ?? node?.label, function: node?.function, lemma: word?.lemma, morph: word?.morph };
    for (const kind of /** @type {const} */ (["label", "function", "lemma", "morph"])) {
      const [element, value] = [inputs[kind], values[kind]];
      // What is being typed outlasts the answer to an earlier change.
      const isTyping = element === document.activeElement && element.defaultValue === value;
      if (!isTyping) Object.assign(element, { defaultValue: value ?? "", value: value ?? "", disabled: value === undefined });
    }
    fields.label.firstElementChild?.replaceChildren(word ? "Tag" : "Label");
    inputs.label.setAttribute("list", word ? "tags" : "labels");
    const known = word ? inventory.tags : inventory.labels;
    const shared = (node?.secondary ?? []).map((edge) => `also ${edge.function} of ${nameOf(tree, edge.parent)}`);
    fill(
      remarks,
      values.label && !known.includes(values.label) && `The corpus's first trees have no ${values.label}.`,
      shared.length > 0 && [h("span", {}, `It is ${shared.join(", and ")}.`), button("Remove that", () => change("unshare", ""))],
    );
  }

  /** @param {"label" | "function"} kind */
  function focus(kind) {
    inputs[kind].focus();
    inputs[kind].select();
  }
  return { element: h("div", "row inspector", Object.values(fields), remarks, lists), show, focus };
}
