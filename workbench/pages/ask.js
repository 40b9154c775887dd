/** @import {Failure} from "./api.js" */
/** @import {Kind} from "./glossary.js" */
/** @import {Page} from "./page.js" */
/** @import {Child, Counts} from "./types.js" */
import { counts } from "./counts.js";
import { field, figure, fill, form, h, plural, select, warnings } from "./dom.js";
import { example } from "./example.js";
import { meaningOf } from "./glossary.js";
import { hits } from "./hits.js";

/**
 * What the server needs to know of the question in an address.
 * @param {Page} page
 */
const questionOf = (page) => page.pick("q", "syntax", "where", "is");

/**
 * Links to the named queries, each with what it finds.
 * @param {Page} page
 * @param {string} view
 */
export function namedQueries(page, view) {
  /** @param {{name: string, about: string}} query */
  const entry = ({ name, about }) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: page.link(view, { q: `@${name}` }) },
        h(
          "strong",
          {},
          name.replaceAll("-", " ").replace(/\b[pv]p\b/, (label) => label.toUpperCase()),
        ),
        h("span", "quiet", about),
      ),
    );
  return h("ul", "named", page.corpus.named.map(entry));
}

/**
 * The labels, functions and tags of the corpus's first trees, each of which leads to its hits.
 * @param {Page} page
 */
function glossary(page) {
  const { inventory, scheme } = page.corpus;
  /** @type {(title: string, kind: Kind, query: (quoted: string) => string) => Child[]} */
  const section = (title, kind, query) => {
    /** @param {string} name */
    const entry = (name) =>
      h("li", {}, h("a", { href: page.link("ask", { q: query(JSON.stringify(name)) }) }, name), " ", meaningOf(scheme, kind, name));
    return inventory[kind].length > 0 ? [h("h2", {}, title), h("ul", "glossary", inventory[kind].map(entry))] : [];
  };
  return h(
    "div",
    {},
    section("Phrases in this corpus", "labels", (name) => `#phrase:[cat=${name}]`),
    section("Functions", "functions", (name) => `#node:[func=${name}]`),
    section("Tags", "tags", (name) => `#word:[pos=${name}]`),
  );
}

/** @param {Page} page */
function primer(page) {
  const [phrase = "NP", other = "PP"] = ["NP", "PP"].map((label, i) =>
    page.corpus.inventory.labels.includes(label) ? label : page.corpus.inventory.labels[i],
  );
  const examples = [
    [`#phrase:[cat="${phrase}" & wordgaps>0]`, "A phrase with a gap", "TIGERSearch"],
    [`#outer:[cat="${phrase}"] > #inner:[cat="${other}"]`, "One phrase directly in another", "TIGERSearch"],
    [`//node[@cat="${phrase.toLowerCase()}"]/node[@cat="${other.toLowerCase()}"]`, "The same, as in GrETEL and PaQu", "XPath"],
    [`@${phrase} < @${other}`, "The same once more", "Tregex"],
  ];
  /** @param {string[]} example */
  const entry = ([q, about, language]) =>
    h("li", {}, h("a", { href: page.link("ask", { q }) }, h("code", {}, q), h("span", "quiet", `${about} (${language})`)));
  return [
    page.corpus.named.length > 0 && h("h2", {}, "Ready-made questions"),
    namedQueries(page, "ask"),
    h("h2", {}, "Queries to adapt"),
    h("ul", "named", examples.map(entry)),
    glossary(page),
  ];
}

/**
 * Points at a fault in the query, and puts the caret there.
 * @param {HTMLTextAreaElement} box
 * @param {Failure} failure
 */
function pointAt(box, { details: { line, column } }) {
  const lines = box.value.split("\n");
  if (!line || !column) return null;
  const characters = [...(lines[line - 1] ?? "")];
  const place = `${lines.length > 1 ? `Line ${line}, column` : "Column"} ${column}`;
  if (column > characters.length + 1) return h("p", {}, `${place}, once its macros are filled in.`);
  const before = characters.slice(0, column - 1).join("");
  const offset = [...lines.slice(0, line - 1), before].join("\n").length;
  box.focus();
  box.setSelectionRange(offset, offset);
  return h(
    "p",
    {},
    `${place}: `,
    h("code", "fault", before, h("mark", {}, characters[column - 1] ?? " "), characters.slice(column).join("")),
  );
}

/** @param {Page} page */
function filters(page) {
  const [columns, values] = [page.params.getAll("where"), page.params.getAll("is")];
  return columns.map((column, i) => {
    const href = page.with({ where: columns.filter((_, j) => j !== i), is: values.filter((_, j) => j !== i), hit: null, from: null });
    return h("a", { className: "chip", href, title: "Remove this filter" }, `${column} = ${values[i] || "(none)"} ✕`);
  });
}

/**
 * @param {Page} page
 * @param {HTMLTextAreaElement} box
 */
function results(page, box) {
  const question = questionOf(page);
  const isCounts = page.param("show") === "counts";
  const [summary, notices] = [h("p", "summary"), h("div")];
  const status = page.status((failure) => pointAt(box, failure));
  const counting = page.status(); // in the summary's place, so that the hits do not move while one reads them
  /** @param {Counts} all */
  function summarise(all) {
    const rate = figure((1e6 * all.matches) / (all.words || 1), 1);
    fill(summary, h("strong", {}, plural(all.matches, "hit")), ` in ${plural(all.words, "word")}, or ${rate} per million`);
    fill(notices, warnings(all.warnings));
  }
  /** @type {(text: string, show: string) => HTMLElement} */
  const tab = (text, show) =>
    h("a", { href: page.with({ show, hit: null }), ariaCurrent: show === page.param("show") ? "true" : null }, text);
  /** @type {[string, string][]} */
  const tables = [
    ["xlsx", "Excel"],
    ["csv", "CSV"],
    ["tsv", "TSV"],
    ["parquet", "Parquet"],
  ];
  const files = isCounts
    ? page.downloads("counts", tables, { ...question, ...page.pick("by") })
    : page.downloads("hits", [["html", "A page for a colleague"], ...tables, ["export", "The trees (NEGRA export)"]], {
        ...question,
        ...page.pick("by"),
      });
  const check = h(
    "a",
    {
      className: "button",
      href: page.link("check", page.pick("q", "syntax")),
      title: "Judge a sample, to correct the count for the parser's errors",
    },
    "Check a sample",
  );
  return [
    h(
      "div",
      "row results",
      h("nav", "tabs", tab("Hits", ""), tab("Counts", "counts")),
      summary,
      counting.element,
      filters(page),
      h("span", "spacer"),
      check,
      files,
    ),
    status.element,
    notices,
    isCounts ? counts(page, question, status, summarise) : hits(page, question, status, counting, summarise),
  ];
}

/** @param {Page} page */
export function ask(page) {
  const byExample = page.params.has("example") || page.param("mode") === "example";
  const box = h("textarea", {
    className: "query",
    rows: 1,
    value: page.param("q"),
    required: true,
    spellcheck: false,
    ariaLabel: "Query",
    autofocus: !byExample && !page.param("q"),
  });
  box.placeholder = byExample ? "The query for your example appears here" : "A word, a query, or @ and the name of a ready-made question";
  const syntax = select(
    [
      ["", "Recognise it"],
      ["tiger", "TIGERSearch"],
      ["xpath", "XPath"],
      ["tregex", "Tregex"],
    ],
    { value: page.param("syntax") },
  );
  const search = () =>
    page.go(page.link("ask", { ...page.pick("example", "pick", "anyorder"), q: box.value.trim(), syntax: syntax.value }));
  const query = form("row query-form", search, box, field("Syntax", syntax), h("button", "primary", "Search"));
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    query.requestSubmit();
  };
  page.keys({ "/": () => box.focus() });
  const about = page.corpus.named.find(({ name }) => `@${name}` === page.param("q"))?.about;
  const modes = h(
    "nav",
    "tabs",
    h("a", { href: page.link("ask"), ariaCurrent: byExample ? null : "true" }, "By query"),
    h("a", { href: page.link("ask", { mode: "example" }), ariaCurrent: byExample ? "true" : null }, "By example"),
  );
  const card = h("section", "card ask", modes, byExample && example(page, box), query, about && h("p", "quiet", `Finds ${about}.`));
  return [card, ...(page.param("q") ? results(page, box) : byExample ? [] : primer(page))];
}
