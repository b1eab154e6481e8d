// The dashboard's cards on land cover.

import { columns, shares } from "../core/charts.js";
import { fill, h } from "../core/dom.js";
import { area, day, number, percent, word } from "../core/format.js";
import { select } from "../core/forms.js";
import { card, swatch } from "../core/parts.js";

export function landCards({ surveys, class_colours }) {
  const classes = Object.entries(class_colours).map(([name, colour]) => ({ name, colour, label: word(name) }));
  const field = [{ name: "field_built_on_m2", label: "Built on", colour: class_colours.building }, { name: "field_lost_m2", label: "Paved or bared", colour: class_colours.street }];
  const [areas, matrix] = [h(".stack"), h(".stack")];
  const choose = (survey) => {
    fill(areas, areaTable(classes, survey));
    fill(matrix, transitions(classes, survey));
  };
  choose(surveys.at(-1));
  const picker = select("survey", surveys.map((survey, place) => [place, survey.date ? day(survey.date) : survey.name]), surveys.length - 1, {
    "aria-label": "Survey", onchange: ({ target }) => choose(surveys[target.value]),
  });
  return [
    card(null, h("header", h("h2", "Land cover"), picker), areas),
    card("Transitions", matrix),
    surveys.length > 1 && [
      card("Land cover by survey", columns(classes, surveys.map((survey) => [day(survey.date), survey.class_areas_m2]), area)),
      card("Field lost by survey", columns(field, surveys.slice(1).map((survey) => [day(survey.date), survey]), area)),
    ],
  ];
}

function areaTable(classes, { class_areas_m2: areas }) {
  const whole = Object.values(areas).reduce((sum, each) => sum + each, 0);
  return [shares(classes, areas, area), h("table", classes.map(({ name, label, colour }) =>
    h("tr", h("td", swatch(colour), label), h("td.n", `${number((areas[name] ?? 0) / 1e4, 2)} ha`), h("td.n.soft", percent((areas[name] ?? 0) / whole || 0)))))];
}

function transitions(classes, { transitions_m2: matrix, date }) {
  if (!Object.keys(matrix).length) return h("p.soft", "No earlier survey saw this ground.");
  const value = (from, to) => matrix[from.name]?.[to.name] ?? 0;
  const most = Math.max(1, ...classes.flatMap((from) => classes.filter((to) => to !== from).map((to) => value(from, to))));
  const cell = (from, to) => h(from === to ? "td.n.same" : "td.n", { style: { "--heat": value(from, to) / most } }, number(value(from, to) / 1e4, 2));
  return [
    h(".table", h("table.matrix",
      h("tr", h("th"), classes.map(({ label }) => h("th.n", label))),
      classes.map((from) => h("tr", h("th", from.label), classes.map((to) => cell(from, to)))))),
    h("p.soft", `Hectares, from the class before (rows) to the class ${date ? `on ${day(date)}` : "now"} (columns). Seasons and the model’s errors move some too.`),
  ];
}
