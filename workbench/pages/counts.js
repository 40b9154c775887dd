/** @import {Page, Status} from "./page.js" */
/** @import {Counts, Params} from "./types.js" */
import { save } from "./api.js";
import { barChart, chartFile } from "./chart.js";
import { button, empty, field, figure, fill, form, h, percent, select, table } from "./dom.js";

const chartRows = 30;

/** The figures that the table shows, by their columns' names. */
const figures = [
  { name: "matches", title: "Hits" },
  { name: "corrected", title: "Corrected hits", low: "low", high: "high" },
  { name: "per_million", title: "Per million words", decimals: 1 },
  { name: "corrected_per_million", title: "Corrected, per million", low: "per_million_low", high: "per_million_high" },
  { name: "share", title: "Share", low: "share_low", high: "share_high", isShare: true },
];

const features = { lemma: "lemma", word: "head word", words: "all words", pos: "tag", cat: "category", func: "function", length: "length" };

/**
 * The groups of what one can count by, as names and their descriptions.
 * @param {Page} page
 * @param {Counts} counts
 * @returns {[string, string[][]][]}
 */
function choices(page, { names, own }) {
  const pairs = names.flatMap((a, i) => names.slice(i + 1).map((b) => [`distance(${a},${b})`, `distance from ${a} to ${b}`]));
  return [
    ["The corpus", [...page.corpus.columns.map((name) => [name, name]), ["source", "file"], ["doc_id", "document"]]],
    ["The match", [...own.map((name) => [name, name]), ...(names.length > 1 ? [["order", "order of its parts"]] : []), ...pairs]],
    ...names.map(
      (node) =>
        /** @type {[string, string[][]]} */ ([
          `The part “${node}”`,
          Object.entries(features).map(([name, text]) => [`${node}.${name}`, `${node}: ${text}`]),
        ]),
    ),
  ];
}

/**
 * @param {Page} page
 * @param {Counts} [counts]
 */
function chooser(page, counts) {
  const by = page.params.getAll("by");
  const groups = (counts ? choices(page, counts) : []).filter(([, options]) => options.length > 0);
  const menu = select([["", by.length > 0 ? "and also by…" : "choose…"]]);
  menu.append(
    ...groups.map(([label, options]) => h("optgroup", { label }, ...options.map(([value, text]) => h("option", { value }, text)))),
  );
  const typed = h("input", {
    placeholder: `or type one, as ${counts?.names[0] ?? "node"}.length:5:10`,
    ariaLabel: "Another column or feature",
    size: 32,
  });
  /** @param {string} name */
  const add = (name) => name && page.go(page.with({ by: [...new Set([...by, name])], measure: null }));
  // An arrow key changes a closed menu, and must not yet leave the page.
  let isBrowsing = false;
  menu.onkeydown = ({ key }) => {
    isBrowsing = key !== "Enter";
  };
  menu.onpointerdown = () => {
    isBrowsing = false;
  };
  menu.onchange = () => isBrowsing || add(menu.value);
  const chips = by.map((name) =>
    h(
      "a",
      { className: "chip", href: page.with({ by: by.filter((other) => other !== name) }), title: "Do not count by this" },
      `${name} ✕`,
    ),
  );
  return form("row", () => add(typed.value.trim() || menu.value), field("Count by", menu), typed, h("button", {}, "Add"), chips);
}

/**
 * Where a number or a bin, such as "<5" or "5-9", stands among others. It is NaN for any other value.
 * @param {string} [value]
 */
function rank(value = "") {
  const [, relation, number] = /^(<|>=)?(-?\d+(?:\.\d+)?)(?:--?\d+)?$/.exec(value) ?? [];
  return relation === "<" ? Number.NEGATIVE_INFINITY : Number(number);
}

/**
 * @param {Page} page
 * @param {Counts} counts
 */
function render(page, { by, columns, rows: commonest, allRows }) {
  // Years and lengths are read in their own order.
  const isOrdinal = by.length > 0 && commonest.every(([value]) => !value || !Number.isNaN(rank(value)));
  const rows = isOrdinal ? commonest.toSorted(([a], [b]) => Number(!a) - Number(!b) || rank(a) - rank(b)) : commonest;
  /** @type {(row: string[], name?: string) => number} NaN where there is none */
  const cell = (row, name = "") => Number.parseFloat(row[columns.indexOf(name, by.length)] ?? "");
  /** @param {string[]} row */
  const hitsOf = (row) =>
    page.with({
      show: null,
      from: null,
      where: [...page.params.getAll("where"), ...by],
      is: [...page.params.getAll("is"), ...row.slice(0, by.length)],
    });
  /** @param {string[]} row */
  const valuesOf = (row) =>
    by.length > 0
      ? row.slice(0, by.length).map((value, i) => (by[i] === "source" && value.split(/[/\\]/).slice(-2).join("/")) || value || "(none)")
      : ["all"];
  const present = figures.filter(({ name }) => columns.includes(name, by.length));
  /** @type {(shown: typeof figures[number], value: number) => string} */
  const format = ({ isShare, decimals }, value) => (Number.isNaN(value) ? "" : isShare ? percent(value, 1) : figure(value, decimals));

  const lines = rows.map((row) => [
    ...valuesOf(row).map((value) => h("a", { href: hitsOf(row), title: "Show these hits" }, value)),
    ...present.map((shown) => {
      const range = [shown.low, shown.high].map((name) => format(shown, cell(row, name)));
      return h("span", {}, format(shown, cell(row, shown.name)), range[0] && h("small", "quiet", range.join(" to ")));
    }),
  ]);

  // Parts of different sizes can be compared only by their rates.
  const areUnequal = rows.some((row) => cell(row, "words") !== cell(rows[0] ?? [], "words"));
  const fitting = ["share", ...(areUnequal ? ["corrected_per_million", "per_million"] : ["corrected", "matches"])];
  const value = [page.param("measure"), ...fitting].find((name) => present.some((shown) => shown.name === name));
  const measure = select(
    present.map(({ name, title }) => [name, title]),
    { value, ariaLabel: "What the chart shows" },
  );
  const chart = h("div", "chart");
  function draw() {
    const shown = present[measure.selectedIndex];
    if (!shown) return;
    const bars = rows.slice(0, chartRows).map((row) => ({
      label: valuesOf(row).join(" · "),
      series: by.at(-1) === "variant" ? (row[by.length - 1] ?? "") : "",
      href: hitsOf(row),
      text: format(shown, cell(row, shown.name)),
      value: cell(row, shown.name) || 0,
      low: cell(row, shown.low),
      high: cell(row, shown.high),
    }));
    fill(chart, barChart(shown.title, bars));
  }
  measure.onchange = () => {
    page.note({ measure: measure.value });
    draw();
  };
  draw();
  const remarks = [
    "A row leads to its hits.",
    present.some(({ low }) => low) && "Ranges are 95% intervals.",
    columns.includes("corrected") && "Shares and corrected figures go by your verdicts.",
    allRows > chartRows && `The chart has the first ${chartRows} of ${figure(allRows)} rows.`,
    allRows > rows.length && `The table has the commonest ${rows.length}, and the download all.`,
  ];
  return [
    h("p", "quiet", remarks.filter(Boolean).join(" ")),
    h(
      "div",
      "halves",
      h("section", "card", table([...(by.length > 0 ? by : [""]), ...present.map(({ title }) => title)], lines, Math.max(by.length, 1))),
      h(
        "section",
        "card",
        h(
          "div",
          "row",
          measure,
          h("span", "spacer"),
          button("Download the chart", () => save(chartFile(chart), "chart.svg")),
        ),
        chart,
      ),
    ),
  ];
}

/**
 * Counts by any columns, as a table and a chart.
 * @param {Page} page
 * @param {Params} asked
 * @param {Status} status
 * @param {(counts: Counts) => void} summarise
 */
export function counts(page, asked, status, summarise) {
  const element = h("div", {}, chooser(page));
  status.run("Counting", async (signal) => {
    /** @type {Counts} */
    const all = await page.call("counts", { ...asked, ...page.pick("by") }, { signal });
    summarise(all);
    fill(
      element,
      chooser(page, all),
      all.matches > 0
        ? render(page, all)
        : empty("Nothing to count", "The query has no hits. Check its words and labels, or ask for less."),
    );
  });
  return element;
}
