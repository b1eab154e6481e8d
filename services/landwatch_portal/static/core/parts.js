// The pieces that pages are laid out with.

import { h } from "./dom.js";
import { word } from "./format.js";
import { icon } from "./icons.js";

export const page = (title, lead, actions, ...content) =>
  h(".page", h("header.title", h("div", h("h1", title), h("p.soft", lead)), h(".actions", actions)), content);

export const card = (title, ...content) => h("section.card", title && h("h2", title), content);
export const badge = (code, text = word(code)) => h(`span.badge.${code}`, text);
export const swatch = (colour) => h("i.swatch", { style: { "--tint": colour } });
export const notice = (tone, ...text) => h(`.notice.${tone}`, icon("warning"), h("div", { dir: "auto" }, text));
export const empty = (symbol, title, ...text) => h(".empty", icon(symbol), h("h3", title), text.map((each) => h("p", each)));
export const download = (href, text) => h("a.button", { href, download: true }, icon("download"), text);

/** Pairs of a term and its value. Those with no value are left out. */
export const facts = (pairs) =>
  h("dl", pairs.filter(([, value]) => value || value === 0).map(([term, value]) => [h("dt", term), h("dd", value)]));

/** `columns` maps each heading to a function of a row. A heading that starts with # holds numbers. */
export function table(rows, columns, whenEmpty) {
  if (!rows.length) return h("p.soft", whenEmpty);
  const cell = (tag, heading, content) =>
    h(heading.startsWith("#") ? `${tag}.n` : tag, { "data-heading": heading.replace("#", "") }, content);
  const pairs = Object.entries(columns);
  return h(".table", h("table.rows",
    h("thead", h("tr", pairs.map(([heading]) => cell("th", heading, heading.replace("#", ""))))),
    h("tbody", rows.map((row) => h("tr", pairs.map(([heading, value]) => cell("td", heading, value(row))))))));
}

export function toast(text, { tone = "plain", undo } = {}) {
  const element = h(`.toast.${tone}`, h("span", text), undo && button("Undo", () => (element.remove(), undo())));
  const holder = document.getElementById("toasts");
  holder.replaceChildren(...[...holder.children].slice(-1), element);
  setTimeout(() => element.remove(), tone === "bad" ? 9000 : 5000);
}

/** It cannot be pressed twice while its action runs. */
export function button(content, action, style = "", attributes = {}) {
  const element = h(`button${style}`, { type: "button", ...attributes }, content);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}
