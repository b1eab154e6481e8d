// Charts made of plain elements, so that they scale with the page and can be read aloud.

import { h } from "./dom.js";
import { number } from "./format.js";
import { swatch } from "./parts.js";

const LABELS_ACROSS = 6;

/** A series is {name, label, colour}. */
export const legend = (series, value) =>
  h("ul.chart-legend", series.map((each) => h("li", swatch(each.colour), each.label, value && h("b", value(each)))));

const pieces = (series, values, spell) => series.filter(({ name }) => values[name] > 0).map(({ name, label, colour }) =>
  h("i", { title: `${label}: ${spell(values[name])}`, style: { "--tint": colour, "flex-grow": values[name] } }));
const total = (series, values) => series.reduce((sum, { name }) => sum + (values[name] ?? 0), 0);

/** One bar, shared among the series. */
export const shares = (series, values, spell = number) => h(".shares", pieces(series, values, spell));

/** Stacked columns, from pairs of a label and each series' value. */
export function columns(series, points, spell = number) {
  const most = Math.max(1, ...points.map(([, values]) => total(series, values)));
  const every = Math.ceil(points.length / LABELS_ACROSS);
  return [
    h(".columns-chart", points.map(([label, values], place) => {
      const isLabelled = (points.length - 1 - place) % every === 0;
      const sum = total(series, values);
      return h(".column", { role: "img", title: label, "aria-label": `${label}: ${series.map((each) => `${spell(values[each.name] ?? 0)} ${each.label}`).join(", ")}` },
        isLabelled && h("b", spell(sum)),
        h(".pile", { style: { "--share": sum / most } }, pieces(series, values, spell)),
        h("small", isLabelled && label));
    })),
    series.length > 1 && legend(series),
  ];
}

/** A bar for each pair of a label and a value. */
export function bars(points) {
  const most = Math.max(...points.map(([, value]) => value));
  return h(".bars", points.map(([label, value]) => [h("span", label), h("i", { style: { width: `${(100 * value) / most}%` } }), h("b.n", number(value))]));
}
