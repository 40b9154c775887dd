/** @import {Interval} from "./types.js" */
import { figure, svg } from "./dom.js";

// The attributes' colours are for a downloaded chart. In the page, the style sheet's win.
const colours = ["#3d7cc9", "#d9822b", "#3f9a62", "#9a62c4"];
const ink = "#222";

/**
 * @param {string} title
 * @param {(Interval & {label: string, series: string, text: string, href: string})[]} bars low and high may be NaN
 */
export function barChart(title, bars) {
  const [width, rowHeight, top, longest] = [600, 26, 26, 34];
  const labels = bars.map(({ label }) => ([...label].length > longest ? `${[...label].slice(0, longest - 1).join("")}…` : label));
  const left = 16 + 7.2 * Math.max(...labels.map((label) => label.length));
  const most = Math.max(...bars.map(({ value, high }) => Math.max(value, high || 0))) || 1;
  /** @param {number} value */
  const x = (value) => left + ((width - left - 70) * value) / most;
  const series = [...new Set(bars.map((bar) => bar.series))].sort();
  const rows = bars.map(({ label, text, href, value, low, high, ...bar }, i) => {
    const y = top + rowHeight * (i + 0.5);
    const whisker = high >= low && svg("path", { d: `M${x(low)} ${y - 4}v8m0-4H${x(high)}m0-4v8`, stroke: ink, fill: "none" });
    return svg(
      "a",
      { href, "aria-label": `${label}: ${text}` },
      svg("rect", { class: "band", y: y - rowHeight / 2, width, height: rowHeight, fill: "none" }),
      svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, labels[i]),
      svg("rect", {
        x: left,
        y: y - 9,
        width: x(value) - left,
        height: 18,
        rx: 2,
        fill: colours[series.indexOf(bar.series) % colours.length] ?? ink,
      }),
      whisker,
      svg("text", { x: x(Math.max(value, high || 0)) + 6, y: y + 4 }, text),
    );
  });
  const attributes = {
    viewBox: `0 0 ${width} ${top + rowHeight * bars.length}`,
    "font-family": "Helvetica, Arial, sans-serif",
    "font-size": 13,
    fill: ink,
  };
  return svg("svg", attributes, svg("text", { x: left, y: 16, "font-weight": "bold" }, title), rows);
}

/**
 * The chart in an element as a file, with no links into the workbench.
 * @param {Element} element
 */
export function chartFile(element) {
  const chart = /** @type {Element} */ (element.firstElementChild?.cloneNode(true));
  for (const link of chart.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return new Blob([new XMLSerializer().serializeToString(chart)], { type: "image/svg+xml" });
}

/**
 * An estimate and its interval as the verdicts came in, against the parser's own count.
 * @param {(Interval & {judged: number})[]} history the latest first
 * @param {number} raw
 * @param {number} size the number of verdicts that there can be
 */
export function funnel(history, raw, size) {
  const [width, height, left, bottom] = [320, 110, 44, 92];
  const [least, most] = [Math.min(raw, ...history.map(({ low }) => low)), Math.max(raw, ...history.map(({ high }) => high))];
  /** @type {(judged: number, value: number) => string} */
  const point = (judged, value) =>
    `${left + ((width - left - 4) * judged) / size} ${bottom - ((bottom - 8) * (value - least)) / (most - least || 1)}`;
  const band = [
    ...history.map(({ judged, high }) => point(judged, high)),
    ...history.toReversed().map(({ judged, low }) => point(judged, low)),
  ];
  return svg(
    "svg",
    { class: "funnel", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The interval after each number of verdicts" },
    svg("path", { class: "interval", d: `M${band.join("L")}Z` }),
    svg("path", { class: "raw", d: `M${point(0, raw)}L${point(size, raw)}` }),
    svg("path", { class: "estimate", d: `M${history.map(({ judged, value }) => point(judged, value)).join("L")}` }),
    svg("text", { x: left - 6, y: 12, "text-anchor": "end" }, figure(most)),
    svg("text", { x: left - 6, y: bottom + 2, "text-anchor": "end" }, figure(least)),
    svg("text", { x: left, y: height - 2 }, "0"),
    svg("text", { x: width - 4, y: height - 2, "text-anchor": "end" }, `${size} verdicts`),
  );
}
