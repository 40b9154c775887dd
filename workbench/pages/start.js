/** @import {Page} from "./page.js" */
/** @import {Params} from "./types.js" */
import { Failure } from "./api.js";
import { button, field, figure, fill, form, h, select } from "./dom.js";
import { TreePane } from "./tree.js";

/** @type {Map<string, string[]>} what was guessed or mended in reading a text, by its id */
export const notices = new Map();

/**
 * Shows a text being parsed, and goes on to its overview.
 * @param {Page} page
 */
export function parsing(page) {
  const language = select([
    ["", "Recognise it"],
    ...page.library.languages.map(({ code, name }) => /** @type {[string, string]} */ ([code, name])),
  ]);
  const status = page.status();
  const progress = h("div");
  const pane = new TreePane();
  /** @param {{words: number, of: number, svg: string}} sofar */
  const onProgress = ({ words, of, svg }) => {
    const bar = h("progress", { max: of, value: words, ariaLabel: "Words parsed" });
    fill(progress, h("p", "row", bar, `${figure(words)} of ${figure(of)} words`), pane.element);
    if (svg) pane.show(svg);
  };
  /**
   * @param {Blob} body
   * @param {() => Params} params
   */
  const parse = (body, params) =>
    status.run("Parsing", async (signal) => {
      if (body.size > page.library.maxUpload) {
        const limit = `${page.library.maxUpload >> 20} MiB`;
        throw new Failure({
          message: `the file is past the limit of ${limit}. Compress or split it, or have "crossbranch parse" work through it`,
        });
      }
      const added = await page
        .call("library", { ...params(), lang: language.value }, { body, signal, onProgress })
        .catch((error) => {
          if (error instanceof Failure && error.message.includes("“")) document.querySelector("details")?.setAttribute("open", ""); // it names an option
          throw error;
        })
        .finally(() => fill(progress));
      notices.set(added.id, added.notices);
      page.go(page.link("overview", { corpus: added.id }));
    });
  return { language: field("Language", language), element: h("div", {}, status.element, progress), parse };
}

/** @param {Page} page */
export function start(page) {
  const { language, element, parse } = parsing(page);
  const text = h("textarea", {
    className: "prose",
    rows: 7,
    required: true,
    autofocus: true,
    ariaLabel: "Your text",
    placeholder: "Paste a text here, or drop a file.",
  });
  const [column, keep] = [h("input", { placeholder: "text" }), h("input", { placeholder: "year, genre" })];
  const [skip, traces] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const chooser = h("input", { type: "file", hidden: true });

  /** @param {FileList | null | undefined} files */
  function open(files) {
    const file = files?.[0];
    const kept = () => keep.value.split(",").flatMap((name) => name.trim() || []);
    if (files && files.length > 1) fill(advice, "Drop one file at a time. Several can go together in a zip file.");
    else if (file)
      parse(file, () => ({
        name: file.name,
        column: column.value.trim(),
        keep: kept(),
        skip: skip.checked ? 1 : null,
        traces: traces.checked ? 1 : null,
      }));
    chooser.value = "";
  }
  function paste() {
    const name =
      text.value
        .match(/[\p{L}\p{N}]+/gu)
        ?.slice(0, 4)
        .join("-") ?? "text";
    parse(new Blob([text.value]), () => ({ name: `${name}.txt` }));
  }
  const advice = h(
    "p",
    "quiet",
    `A file can be plain text, a table of texts, subtitles, TEI, a treebank or a zip file, of up to ${page.library.maxUpload >> 20} MiB.`,
  );
  const card = form(
    "card drop",
    paste,
    text,
    h(
      "div",
      "row",
      h("button", "primary", "Parse this text"),
      button("Open a file…", () => chooser.click()),
      chooser,
      h("span", "spacer"),
      language,
    ),
    advice,
    h(
      "details",
      {},
      h("summary", {}, "Options for tables and treebanks"),
      h("div", "row", field("Column with the text", column), field("Columns to count by", keep)),
      h("label", "row", skip, "Leave out what cannot be read"),
      h("label", "row", traces, "Move phrases to their Penn traces"),
    ),
  );
  chooser.onchange = () => open(chooser.files);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    /** @param {DragEvent} event */
    const drag = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      card.classList.toggle("over", type === "dragover");
      if (type === "drop") open(event.dataTransfer.files);
    };
    document.addEventListener(type, drag, { signal: page.signal });
  }

  const { input, texts, folder } = page.library;
  /** @type {(id: string, name: string, remark: string) => HTMLElement} */
  const entry = (id, name, remark) =>
    h("li", {}, h("a", { href: page.link("overview", { corpus: id }) }, h("span", {}, name), h("span", "quiet", remark)));
  const entries = texts.map(({ id, added }) =>
    entry(id, id, new Date(added).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })),
  );
  if (input) entries.unshift(entry("", input, "opened at the start"));
  return [
    h(
      "div",
      "narrow",
      h("h1", {}, "Start with a text"),
      h("p", "lead", "Each sentence gets a tree, which you can then search, count and correct. Nothing leaves this computer."),
      card,
      element,
      entries.length > 0 && [h("h2", {}, "Or go on with"), h("ul", "list", entries)],
      h("p", "quiet", "Your work is kept in ", h("code", {}, folder), "."),
    ),
  ];
}
