/** @import {Child, Corpus, Library, Params} from "./types.js" */
/** @import {CallOptions} from "./api.js" */
import { call, download, encode, Failure } from "./api.js";
import { button, fill, h, sentence } from "./dom.js";

/** One showing of a view. Its address holds its state, and all that it began ends with it. */
export class Page {
  /**
   * @param {string} view
   * @param {URLSearchParams} params
   * @param {Library} library
   * @param {AbortSignal} signal
   */
  constructor(view, params, library, signal) {
    this.view = view;
    this.params = params;
    this.library = library;
    this.signal = signal;
    /** Called when the page has noted something in its address. */
    this.onnote = () => {};
    /** It is set before any view but Start shows. */
    this.corpus = /** @type {Corpus} */ ({});
  }

  /** @param {string} name */
  param(name) {
    return this.params.get(name) ?? "";
  }

  /**
   * @param {...string} names
   * @returns {Params}
   */
  pick(...names) {
    return Object.fromEntries(names.map((name) => [name, this.params.getAll(name)]));
  }

  /**
   * The address of a view of the same corpus.
   * @param {string} view
   * @param {Params} [params]
   */
  link(view, params = {}) {
    return `#${view}?${encode({ ...this.pick("corpus"), ...params })}`.replace(/\?$/, "");
  }

  /**
   * This page's address, with some changes.
   * @param {Params} changes
   */
  with(changes) {
    return this.link(this.view, { ...this.pick(...this.params.keys()), ...changes });
  }

  /**
   * Shows an address, even if it is the present one.
   * @param {string} address
   */
  go(address) {
    if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = address;
  }

  /**
   * Changes the address for a small step, which Back passes over.
   * @param {Params} changes
   */
  note(changes) {
    if (this.signal.aborted) return;
    const address = this.with(changes);
    this.params = new URLSearchParams(address.split("?")[1]);
    history.replaceState(null, "", address);
    this.onnote();
  }

  /**
   * @param {string} name
   * @param {Params} [params]
   * @param {CallOptions} [options]
   */
  call(name, params = {}, options = {}) {
    return call(name, { ...this.pick("corpus"), ...params }, { signal: this.signal, ...options });
  }

  /**
   * Binds keys, by their lower-case names, for as long as no field has the focus.
   * @param {Record<string, (event: KeyboardEvent) => unknown>} actions
   * @param {HTMLElement} [within]
   */
  keys(actions, within = document.body) {
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const name = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
      const action = actions[name];
      const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
      // A letter that is held down must not judge or save one sentence after another.
      if (!action || isTyping || event.altKey || event.defaultPrevented || (event.repeat && event.key.length === 1)) return;
      event.preventDefault();
      action(event);
    };
    within.addEventListener("keydown", press, { signal: this.signal });
  }

  /** @param {(error: Failure) => Child} [explain] */
  status(explain) {
    return new Status(this.signal, explain);
  }

  /**
   * A menu of files to download.
   * @param {string} name
   * @param {[format: string, text: string][]} formats
   * @param {Params | (() => Params)} params
   * @param {string} [title]
   */
  downloads(name, formats, params, title = "Download") {
    const status = this.status();
    const choices = formats.map(([to, text]) =>
      button(text, () => {
        menu.open = false;
        menu.querySelector("summary")?.focus();
        const all = { ...this.pick("corpus"), ...(typeof params === "function" ? params() : params), to };
        status.run("Making the file", (signal) => download(name, all, signal));
      }),
    );
    const menu = h("details", "menu", h("summary", {}, title), h("div", {}, choices));
    menu.addEventListener("keydown", (event) => {
      if (event.key === "Escape") menu.open = false;
    });
    document.addEventListener("click", (event) => event.composedPath().includes(menu) || menu.removeAttribute("open"), {
      signal: this.signal,
    });
    return h("div", "downloads", status.element, menu);
  }
}

/** A place that tells of one task at a time: that it is under way, was stopped, or has failed. */
export class Status {
  /**
   * @param {AbortSignal} signal
   * @param {(error: Failure) => Child} [explain] adds to a failure's message
   */
  constructor(signal, explain) {
    this.signal = signal;
    this.explain = explain;
    this.element = h("div", { className: "status", role: "status" });
    this.running = new AbortController();
  }

  /**
   * Ends the task before, if any, and resolves to whether this one was done.
   * @param {string} doing
   * @param {(signal: AbortSignal) => Promise<unknown>} task
   * @returns {Promise<boolean>}
   */
  async run(doing, task) {
    this.running.abort();
    const running = new AbortController();
    this.running = running;
    const clock = h("span", { className: "quiet", ariaHidden: "true" });
    const started = Date.now();
    const ticking = setInterval(() => fill(clock, `${Math.round((Date.now() - started) / 1000)} s`), 1000);
    fill(
      this.element,
      h(
        "p",
        "waiting",
        `${doing}…`,
        clock,
        button("Stop", () => running.abort()),
      ),
    );
    /** @type {Child} */
    let outcome = null;
    try {
      await task(AbortSignal.any([this.signal, running.signal]));
    } catch (error) {
      const again = button("Try again", () => this.run(doing, task));
      outcome = running.signal.aborted || this.signal.aborted ? h("p", "stopped", "Stopped.", again) : this.describe(error, again);
    }
    clearInterval(ticking);
    if (this.running === running) fill(this.element, outcome);
    return !outcome;
  }

  /**
   * @param {unknown} error
   * @param {Child} [remedy]
   */
  describe(error, remedy) {
    if (!(error instanceof Failure)) console.error(error);
    const more = error instanceof Failure && this.explain?.(error);
    const message = sentence(error instanceof Error ? error.message : String(error));
    return h("div", { className: "failure", role: "alert" }, h("p", {}, message, more ? null : remedy), more);
  }

  /** @param {unknown} error */
  fail(error) {
    if (!this.signal.aborted) fill(this.element, this.describe(error));
  }

  clear() {
    this.running.abort();
    this.running = new AbortController();
    fill(this.element);
  }
}
