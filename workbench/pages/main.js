/** @import {Child, Corpus, Library} from "./types.js" */
import { call } from "./api.js";
import { ask } from "./ask.js";
import { check } from "./check.js";
import { correct } from "./correct.js";
import { empty, fill, h, select } from "./dom.js";
import { explain } from "./explain.js";
import { overview } from "./overview.js";
import { Page, Status } from "./page.js";
import { start } from "./start.js";

/** @type {Record<string, (page: Page) => Child[]>} */
const views = { start, overview, ask, check, correct, explain };

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Map<string, Corpus>} */
const corpora = new Map();

/** Where each view of each corpus was left, so that its tab leads back there. */
const left = new Map();

let showing = new AbortController();

const theme = select(
  [
    ["", "Automatic colours"],
    ["light", "Light"],
    ["dark", "Dark"],
  ],
  { ariaLabel: "Colours", value: localStorage.getItem("theme") ?? "" },
);
theme.onchange = applyTheme;

function applyTheme() {
  document.documentElement.style.colorScheme = theme.value;
  localStorage.setItem("theme", theme.value);
}

/** @param {string} view */
const titleOf = (view) => view.charAt(0).toUpperCase() + view.slice(1);

/** @param {Page} page */
function showHeader(page) {
  left.set(page.link(page.view), location.hash);
  const tabs = Object.keys(views).map((view) => {
    const isOpen = view === page.view;
    const href = isOpen ? page.link(view) : (left.get(page.link(view)) ?? page.link(view));
    return h("a", { href, ariaCurrent: isOpen ? "page" : null }, titleOf(view));
  });
  const name = page.param("corpus") || page.library.input;
  fill(
    header,
    h("span", "brand", h("img", { src: "icon.svg", alt: "" }), "crossbranch"),
    h("nav", {}, tabs),
    h("span", "corpus", name),
    theme,
  );
  document.title = [page.param("q").slice(0, 40), titleOf(page.view), name, "crossbranch"].filter(Boolean).join(" · ");
}

/** @param {AbortSignal} signal */
async function build(signal) {
  const [, named = "", query] = /^#?(\w*)\??(.*)$/s.exec(location.hash) ?? [];
  /** @type {Library} */
  const library = await call("library", {}, { signal });
  const page = new Page(Object.hasOwn(views, named) ? named : "", new URLSearchParams(query), library, showing.signal);
  const id = page.param("corpus");
  page.view ||= id || library.input ? "overview" : "start";
  page.onnote = () => left.set(page.link(page.view), location.hash);
  showHeader(page);
  const toStart = h("a", { href: page.link("start") }, "Start");
  if (page.view === "start") return start(page);
  if (!id && !library.input) return [empty("There is no corpus yet", "Paste a text or open a file under ", toStart, ".")];
  page.corpus = corpora.get(id) ?? (await page.call("corpus", {}, { signal }));
  corpora.set(id, page.corpus);
  return (page.corpus.hasTrees ? (views[page.view] ?? overview) : overview)(page);
}

function show() {
  showing.abort();
  showing = new AbortController();
  const status = new Status(showing.signal);
  fill(main, status.element);
  status.run("Opening", async (signal) => {
    fill(main, await build(signal));
    scrollTo(0, 0);
    /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  });
}

// The token is in a cookie by now, and would make a bookmark stale.
history.replaceState(null, "", location.pathname + location.hash);
addEventListener("hashchange", show);
applyTheme();
show();
