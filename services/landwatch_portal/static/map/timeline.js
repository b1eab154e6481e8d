// The site's surveys in order, from which one is shown and another compared with it.

import { fill, h, named } from "../core/dom.js";
import { day } from "../core/format.js";
import { select } from "../core/forms.js";

/** Draws into `element`. `choose(before, after)` takes ids, with "" for no comparison. */
export function drawTimeline(element, surveys, before, after, choose) {
  const label = (survey) => (survey.date ? day(survey.date) : survey.name);
  const stop = (survey, place) => h("button.stop", {
    type: "button",
    title: survey.name,
    "aria-pressed": String(survey === after),
    "data-compared": survey === before,
    onclick: () => choose(before && place ? surveys[place - 1].id : "", survey.id),
  }, h("i"), named(label(survey)));
  const earlier = surveys.slice(0, surveys.indexOf(after)).reverse();
  const options = [["", "No swipe"], ...earlier.map((survey) => [survey.id, `Swipe with ${label(survey)}`])];
  const onchange = (event) => choose(event.target.value, after.id);
  fill(element,
    h(".stops", { role: "group", "aria-label": "Surveys" }, surveys.map(stop)),
    surveys.length > 1 && select("before", options, before?.id ?? "", { onchange, "aria-label": "Compare with", disabled: !earlier.length }));
  element.querySelector("[aria-pressed=true]").scrollIntoView({ block: "nearest", inline: "nearest" });
}
