// A site in figures.

import { get, path, url, watch } from "../core/api.js";
import { bars, columns, legend, shares } from "../core/charts.js";
import { fill, h } from "../core/dom.js";
import { STATUSES, VERDICTS, area, count, day, number, percent, word } from "../core/format.js";
import { card, download, notice, page } from "../core/parts.js";
import { siteLink } from "../core/route.js";
import { landCards } from "./dashboard-land.js";
import { noSurvey } from "./no-survey.js";

const seriesOf = (names) => names.map((name) => ({ name, label: word(name), colour: `var(--${name})` }));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const DAY_MS = 864e5;
const MOST_COLUMNS = 30;

export default function show(root, { site, signal }) {
  return watch(signal, () => get(path`sites/${site}/dashboard`), (data) => fill(root, data.surveys.length ? draw(site, data) : noSurvey(site)), 30_000);
}

function draw(site, data) {
  const { counts, surveys } = data;
  const queue = (query) => `${siteLink(site, "findings")}?${new URLSearchParams(query)}`;
  const waiting = (verdict) => counts[verdict].open + counts[verdict].assigned;
  const figure = (tint, value, title, text, href) =>
    h(href ? "a.card.figure" : ".card.figure", { href, style: { "--tint": tint } }, h("span", title), h("b", value), h("small.soft", text));
  return page("Dashboard", `${count(surveys.length, "survey")}, the latest ${surveys.at(-1).date ? `of ${day(surveys.at(-1).date)}` : "undated"}.`,
    download(url(path`sites/${site}/report.pdf`), "Site report"),
    data.notes.map((note) => notice("caution", note)),
    h(".figures",
      VERDICTS.map((verdict) => figure(`var(--${verdict})`, number(waiting(verdict)), word(verdict), `to review, ${number(counts[verdict].confirmed)} confirmed`, queue({ verdict }))),
      figure(data.class_colours.field, area(sum(surveys.map((survey) => survey.field_lost_m2 + survey.field_built_on_m2))), "Field lost", "paved, bared or built on"),
      figure("var(--confirmed)", data.agreement === null ? "–" : percent(data.agreement), "Register agreement", data.agreement === null ? "no entry has been seen" : "of the entries that were seen")),
    h(".pairs",
      card("Findings by survey", columns(seriesOf(VERDICTS), surveys.map((survey) => [day(survey.date), survey.findings]))),
      card("Status over time", columns(seriesOf(STATUSES), evenly(data.statuses_by_day))),
      card("Verdict and status", h(".table", h("table",
        h("tr", h("th"), VERDICTS.map((verdict) => h("th.n", word(verdict)))),
        STATUSES.map((status) => h("tr", h("th", word(status)), VERDICTS.map((verdict) =>
          h("td.n", counts[verdict][status] ? h("a", { href: queue({ verdict, status }) }, number(counts[verdict][status])) : h("span.soft", "0")))))))),
      card("Kinds", Object.keys(data.kinds).length ? bars(Object.entries(data.kinds).map(([kind, many]) => [word(kind), many])) : h("p.soft", "There is no finding.")),
      landCards(data),
      registerCard(data)));
}

/** At even steps that end today and span a week or more, so that the columns' spacing is time. */
function evenly(byDay) {
  const days = Object.keys(byDay);
  const today = Math.max(Date.parse(new Date().toISOString().slice(0, 10)), ...days.map(Date.parse));
  const span = Math.max(7, (today - Math.min(today, ...days.map(Date.parse))) / DAY_MS + 1);
  const step = Math.ceil(span / MOST_COLUMNS);
  return Array.from({ length: Math.ceil(span / step) }, (_, back) => new Date(today - back * step * DAY_MS).toISOString().slice(0, 10))
    .reverse().map((date) => [day(date).replace(span > 300 ? /^\d+ / : / \d+$/, ""), byDay[days.findLast((each) => each <= date)] ?? {}]);
}

function registerCard({ entries, register_offset_m: offset }) {
  if (!offset) return card("Register", h("p.soft", "Upload the register under Layers, and each of its entries is checked."));
  const series = seriesOf(Object.keys(entries));
  return card("Register", shares(series, entries), legend(series, ({ name }) => number(entries[name])),
    h("p.soft", `As a whole it lies ${number(Math.hypot(...offset), 1)} m off the roofs. That is taken off before its entries are judged.`));
}
