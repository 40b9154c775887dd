/** @import {Page} from "./page.js" */
/** @import {Sheet} from "./judge.js" */
import { namedQueries } from "./ask.js";
import { field, fill, form, h } from "./dom.js";
import { judge } from "./judge.js";

const purpose =
  "A parser makes mistakes, so its counts are off. Judge a sample of what it found and nearly found, and you get a corrected count with an interval.";

/** @param {Page} page */
function chooseQuestion(page) {
  const [begun, status] = [h("div"), page.status()];
  status.run("Looking for your samples", async (signal) => {
    /** @type {{q: string, syntax: string}[]} */
    const sheets = await page.call("sheets", {}, { signal });
    const entries = sheets.map(({ q, syntax }) => h("li", {}, h("a", { href: page.link("check", { q, syntax }) }, h("code", {}, q))));
    if (entries.length > 0) fill(begun, h("h2", {}, "Go on with a sample"), h("ul", "list", entries));
  });
  return [
    h("h1", {}, "Check a count"),
    h("p", "lead", purpose),
    status.element,
    begun,
    h("h2", {}, "Begin one"),
    h(
      "p",
      {},
      "Search under ",
      h("a", { href: page.link("ask") }, "Ask"),
      " and press “Check a sample”",
      page.corpus.named.length > 0 && ", or take one of these",
      ".",
    ),
    namedQueries(page, "check"),
  ];
}

/**
 * @param {Page} page
 * @param {Sheet} sheet the one there is, which may have no rows
 */
function drawSample(page, sheet) {
  const size = h("input", { type: "number", min: "1", max: String(sheet.maxSize), value: "200", required: true });
  const seed = h("input", { type: "number", min: "0", max: "999999999", value: sheet.rows.length > 0 ? "2" : "1", required: true });
  const status = page.status();
  const draw = () =>
    status.run("Parsing a part of the corpus again, to find what the parser nearly chose", async (signal) => {
      const body = { size: size.valueAsNumber, seed: seed.valueAsNumber, setAside: sheet.rows.length > 0 };
      await page.call("sheet", page.pick("q", "syntax"), { body, signal });
      page.go(page.with({ row: null, anew: null }));
    });
  return h(
    "div",
    "narrow",
    h("h1", {}, "Draw a sample"),
    h("p", "lead", purpose),
    h(
      "section",
      "card",
      h("pre", {}, page.param("q")),
      form("row", draw, field("Candidates", size), field("Seed", seed), h("button", "primary", "Draw the sample")),
      h("p", "quiet", "You can stop judging at any point: more verdicts give a narrower interval. The same seed gives the same sample."),
      sheet.rows.length > 0 && h("p", "notice", "The present sample and its verdicts stay in your folder, under a name with today's date."),
    ),
    status.element,
  );
}

/** @param {Page} page */
export function check(page) {
  if (!page.param("q")) return chooseQuestion(page);
  const status = page.status();
  const element = h("div", {}, status.element);
  status.run("Opening the sample", async (signal) => {
    /** @type {Sheet} */
    const sheet = await page.call("sheet", page.pick("q", "syntax"), { signal });
    const isToDraw = sheet.rows.length === 0 || page.params.has("anew");
    fill(element, isToDraw ? drawSample(page, sheet) : judge(page, sheet));
    if (isToDraw) element.querySelector("button")?.focus();
  });
  return [element];
}
