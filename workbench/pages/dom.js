/** @import {Child} from "./types.js" */

/**
 * Makes an element. A string is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "autocomplete">> | string} [properties] or just its classes
 * @param {...(Child | Child[])} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  fill(element, ...children);
  return Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {{key?: string, className?: string, title?: string}} [options] key is the shortcut that it shows
 */
export function button(text, onclick, { key, ...properties } = {}) {
  const shortcut = key && h("kbd", { ariaHidden: "true" }, key);
  return h("button", { type: "button", onclick, ariaKeyShortcuts: key ?? null, ...properties }, text, shortcut);
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
export const field = (name, control) => h("label", "field", h("span", {}, name), control);

/**
 * @param {[value: string, text: string][]} options
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function select(options, properties = {}) {
  const choices = options.map(([value, text]) => h("option", { value }, text));
  return h("select", properties, choices);
}

/**
 * A form that does something in the page.
 * @param {string} className
 * @param {() => unknown} submit
 * @param {...(Child | Child[])} children
 */
export function form(className, submit, ...children) {
  const element = h("form", className, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * @param {string[]} headers
 * @param {Child[][]} rows
 * @param {number} names how many columns come before the figures
 */
export function table(headers, rows, names) {
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell, i) => h(tag, i < names ? "" : "figure", cell)));
  return h("div", "scrolls", h("table", {}, h("thead", {}, row("th", headers)), h("tbody", {}, ...rows.map((cells) => row("td", cells)))));
}

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const figure = (value, decimals = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/**
 * @param {number} share
 * @param {number} [decimals]
 */
export const percent = (share, decimals = 0) => `${figure(100 * share, decimals)}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Makes a sentence of one of the server's messages.
 * @param {string} text
 */
export function sentence(text) {
  const start = /^[a-z]+[ :,]/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.?!]$/.test(start) ? start : `${start}.`;
}

/** @param {string[]} messages */
export const warnings = (messages) => messages.map((message) => h("p", "notice", sentence(message)));

/**
 * What a view shows in place of what is not there yet.
 * @param {string} title
 * @param {...Child} advice
 */
export const empty = (title, ...advice) => h("div", "empty", h("h2", {}, title), h("p", {}, ...advice));
