/** @import {Page} from "./page.js" */
/** @import {Interval, Place, Stretch} from "./types.js" */
import { Failure } from "./api.js";
import { funnel } from "./chart.js";
import { button, field, figure, fill, h, percent, warnings } from "./dom.js";
import { marked, placeName, TreePane } from "./tree.js";

/** @typedef {{row: number, identity: string, verdict: string, note: string}} Row */
/** @typedef {{rows: Row[], path: string, names: string[], maxSize: number}} Sheet */
/** @typedef {{row: Row, place: Place, stretches: Stretch[], heads: number[], variant: string, svg: string, before: string, after: string}} Candidate */
/** @typedef {{name: string, matches: number, share: Interval | null, history: (Interval & {judged: number})[]}} Variant */

/**
 * @param {Variant} variant
 * @param {number} size
 */
function estimate({ name, matches, share, history }, size) {
  const [now] = history;
  return h(
    "div",
    "estimate",
    name && h("h3", {}, name),
    now && h("p", {}, h("strong", {}, figure(now.value)), ` between ${figure(now.low)} and ${figure(now.high)}`),
    share && h("p", {}, `${percent(share.value, 1)} of all, between ${percent(share.low, 1)} and ${percent(share.high, 1)}`),
    h("p", "quiet", `Uncorrected: ${figure(matches)}${history.length > 1 ? " (dotted)" : ""}`),
    history.length > 1 && funnel(history, matches, size),
  );
}

/**
 * The corrected counts, which follow the verdicts.
 * @param {Page} page
 * @param {number} size
 */
function estimates(page, size) {
  const [figures, status] = [h("div"), page.status()];
  let [isRunning, isStale] = [false, false];
  // Quick verdicts must not stop the first count, which may be long.
  async function update() {
    isStale = true;
    while (isStale && !isRunning) {
      [isRunning, isStale] = [true, false];
      await status.run("Counting", async (signal) => {
        /** @type {{variants: Variant[], warnings: string[]}} */
        const answer = await page.call("estimate", page.pick("q", "syntax"), { signal });
        const isBegun = answer.variants.some(({ history }) => history.length > 0);
        const news = answer.warnings.filter((warning) => !warning.includes("rows are judged"));
        fill(
          figures,
          h("p", "quiet", isBegun ? "With 95% intervals." : "It appears with your first verdict."),
          answer.variants.map((variant) => estimate(variant, size)),
          warnings(news),
        );
      });
      isRunning = false;
    }
  }
  update();
  const more = h(
    "a",
    { href: page.link("ask", { ...page.pick("q", "syntax"), show: "counts" }) },
    "Count by something else, or download the counts",
  );
  return { element: h("aside", "card", h("h2", {}, "Corrected count"), figures, status.element, h("p", {}, more)), update };
}

/**
 * Shows a sheet's candidates one by one, and saves each verdict before it goes on.
 * @param {Page} page
 * @param {Sheet} sheet
 */
export function judge(page, sheet) {
  const question = page.pick("q", "syntax");
  const { element: aside, update } = estimates(page, sheet.rows.length);
  const [status, saving] = [page.status(), page.status()];
  const [title, text, origin, drawing] = [h("h1"), h("p", { className: "candidate prose", ariaLive: "polite" }), h("p", "quiet"), h("div")];
  const [strip, tally, saved] = [
    h("div", { className: "strip", ariaHidden: "true" }),
    h("p", "spacer"),
    h("span", { className: "saved", role: "status" }),
  ];
  const note = h("input", { maxLength: 1000, className: "spacer" });
  /** @type {Candidate | undefined} the one that is on the screen */
  let shown;
  /** @type {{before: Row, after: Row}[]} */
  const done = [];
  let queue = Promise.resolve();

  /** @param {number} after */
  const nextOpen = (after) =>
    (sheet.rows.find(({ row, verdict }) => row > after && !verdict) ?? sheet.rows.find(({ verdict }) => !verdict))?.row;

  function showProgress() {
    const judged = sheet.rows.filter(({ verdict }) => verdict).length;
    fill(
      tally,
      judged < sheet.rows.length
        ? `${judged} of ${sheet.rows.length} judged`
        : h("strong", {}, `All ${judged} are judged. The corrected count is ready.`),
    );
    const cells = sheet.rows.map(({ row, verdict }) =>
      h("span", {
        className: `${verdict} ${row === shown?.row.row ? "current" : ""}`,
        title: `${row}: ${verdict || "not judged"}`,
        onclick: () => show(row),
      }),
    );
    fill(strip, cells);
    for (const [verdict, choice] of Object.entries(choices)) choice.ariaPressed = String(verdict === shown?.row.verdict);
    undoing.disabled = done.length === 0;
  }

  function showTree() {
    const pane = new TreePane(page.corpus.scheme);
    treeToggle.ariaPressed = String(page.params.has("tree"));
    fill(drawing, shown && page.params.has("tree") && pane.element);
    if (!shown || !page.params.has("tree")) return;
    pane.show(shown.svg);
    pane.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} row */
  function show(row) {
    shown = undefined;
    return status.run("Fetching the candidate", async (signal) => {
      /** @type {Candidate} */
      const candidate = await page.call("candidate", { ...question, row }, { signal });
      shown = candidate;
      page.note({ row });
      fill(title, `Candidate ${row} of ${sheet.rows.length}`);
      fill(
        text,
        h("span", "quiet", shown.before),
        h("span", {}, marked(shown.stretches, sheet.names, shown.heads)),
        h("span", "quiet", shown.after),
      );
      fill(origin, shown.variant && [h("span", "chip", shown.variant), " "], placeName(shown.place));
      note.value = shown.row.note;
      showProgress();
      showTree();
    });
  }

  /**
   * @param {Row} was
   * @param {{verdict: string, note: string}} judgement
   */
  async function store(was, { verdict, note }) {
    fill(saved);
    saving.clear();
    // It goes through even if the page is left.
    sheet.rows = (await page.call("verdict", question, { body: { was, verdict, note }, signal: undefined })).rows;
    const row = sheet.rows.find(({ row }) => row === was.row) ?? was;
    if (shown?.row.row === row.row) shown.row = row;
    fill(saved, `Number ${row.row} is saved ${row.verdict ? `as ${row.verdict}` : "with no verdict"}`);
    showProgress();
    update();
    return row;
  }

  /** @param {() => Promise<unknown>} action */
  function inTurn(action) {
    queue = queue.then(action).then(
      () => {},
      (error) => {
        saving.fail(error);
        if (error instanceof Failure && error.details.overtaken)
          saving.element.firstElementChild?.append(button("Show it as it is now", () => page.go(location.hash)));
      },
    );
  }

  /** @param {string} [verdict] or else only the note has changed */
  function give(verdict) {
    const [candidate, remark] = [shown, note.value];
    if (!candidate) return;
    inTurn(async () => {
      const before = candidate.row;
      if ((verdict ?? before.verdict) !== before.verdict || remark !== before.note) {
        candidate.row = await store(before, { verdict: verdict ?? before.verdict, note: remark });
        done.push({ before, after: candidate.row });
        showProgress();
      }
      const next = nextOpen(before.row);
      if (verdict && next && shown === candidate) await show(next);
    });
  }

  const undo = () =>
    inTurn(async () => {
      const last = done.at(-1);
      if (!last) return;
      await store(last.after, last.before);
      done.pop();
      await show(last.before.row);
    });

  /** @param {number} step */
  function turn(step) {
    const neighbour = shown && sheet.rows[sheet.rows.findIndex(({ row }) => row === shown?.row.row) + step];
    if (neighbour) show(neighbour.row);
  }

  function toggleTree() {
    page.note({ tree: page.params.has("tree") ? null : 1 });
    showTree();
  }

  const choices = {
    yes: button("Yes", () => give("yes"), { key: "Y", className: "yes" }),
    no: button("No", () => give("no"), { key: "N", className: "no" }),
    unsure: button("Unsure", () => give("unsure"), { key: "U", className: "unsure" }),
  };
  const [undoing, treeToggle] = [button("Undo", undo, { key: "Z" }), button("Tree", toggleTree, { key: "T" })];
  note.onchange = () => give();
  note.onkeydown = ({ key }) => {
    if (key === "Enter" || key === "Escape") note.blur();
  };
  page.keys({
    y: () => give("yes"),
    n: () => give("no"),
    u: () => give("unsure"),
    z: undo,
    "ctrl+z": undo,
    t: toggleTree,
    c: () => note.focus(),
    arrowleft: () => turn(-1),
    arrowright: () => turn(1),
  });
  show((sheet.rows.find(({ row }) => String(row) === page.param("row"))?.row ?? nextOpen(0) ?? sheet.rows[0]?.row) || 1);

  const about = page.corpus.named.find(({ name }) => `@${name}` === page.param("q"))?.about.split(/[:;]/)[0];
  const noteField = field("Note", note);
  noteField.append(h("kbd", { ariaHidden: "true" }, "C"));
  const card = h(
    "section",
    "card",
    h(
      "div",
      "row",
      title,
      h("span", "spacer"),
      saved,
      button("Previous", () => turn(-1), { key: "←" }),
      button("Next", () => turn(1), { key: "→" }),
    ),
    h(
      "p",
      {},
      "Do the marked words really make ",
      about ?? ["a case of ", h("code", {}, page.param("q"))],
      "? ",
      h("span", "quiet", "Say yes if the underlined head words are right, even if a phrase's edges are not."),
    ),
    text,
    origin,
    h("div", "row verdicts", Object.values(choices), h("span", "spacer"), undoing, treeToggle),
    noteField,
    status.element,
    saving.element,
    drawing,
  );
  const again = h("a", { className: "button", href: page.with({ anew: 1 }) }, "Draw another sample");
  const files = page.downloads(
    "sheet",
    [
      ["xlsx", "Excel"],
      ["csv", "CSV"],
      ["tsv", "TSV"],
    ],
    question,
    "Download the sheet",
  );
  const progress = h(
    "section",
    "card",
    h("div", "row", tally, again, files),
    strip,
    h("p", "quiet", "Saved in ", h("code", {}, sheet.path)),
  );
  return h("div", "judging", h("div", {}, card, progress), aside);
}
