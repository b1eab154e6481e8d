// One survey: how far it has come, its quality report, or why it was refused.

import { patch, path, session } from "../core/api.js";
import { h, named } from "../core/dom.js";
import { count, day, moment, number, percent } from "../core/format.js";
import { ask, field, input } from "../core/forms.js";
import { badge, button, notice } from "../core/parts.js";
import { siteLink } from "../core/route.js";
import { isMoving, stages } from "./stages.js";

export function surveyCard(survey, refresh) {
  const { state, quality, alignment } = survey;
  const isInUse = state === "done" || isMoving(state) || state === "held";
  return h("section.card.survey", { "data-state": state },
    h("header",
      h("div",
        h("h2", day(survey.date), " ", isMoving(state) ? badge("moving", "Working") : badge(state)),
        h("p.soft", named(survey.name), ` · ${count(survey.files.length, "file")} · received ${moment(survey.received_at)}`, survey.revision > 1 && ` · revision ${survey.revision}`)),
      h(".actions",
        state === "done" && session.me.role !== "uploader" && h("a.button", { href: `${siteLink(survey.site, "map")}?after=${survey.id}` }, "Map"),
        session.me.role === "admin" && state !== "replaced" && corrections(survey, refresh))),
    isMoving(state) && stages(state, state === "mapping" ? survey.blocks_done / survey.blocks : null),
    survey.error && state !== "withdrawn" && notice("bad", survey.error),
    quality && report(quality, alignment),
    quality?.flags.map((flag) => notice("caution", flag)),
    alignment?.state === "failed" && notice("caution", "It could not be aligned to the earlier surveys, so it gives at most “inspect”."),
    isInUse && !survey.date && notice("caution", "With no date it gives at most “inspect”. An admin can date it."));
}

function report(quality, { state, east_m, north_m, residual_m }) {
  const position = { reference: "Reference", failed: "Not aligned", aligned: `Aligned to ${number(residual_m, 2)} m, from ${number(Math.hypot(east_m, north_m), 1)} m off` };
  const figures = {
    Quality: quality.flags.length ? "Flagged" : "Good",
    Pixel: `${number(quality.resolution_m * 100, quality.resolution_m < 0.1 ? 1 : 0)} cm`,
    "Edge width": quality.blur_m === null ? "No edges" : `${number(quality.blur_m, 2)} m`,
    Gaps: percent(quality.gap_share),
    "Too dark or bright": percent(quality.dark_share + quality.bright_share),
    Position: position[state],
  };
  return h("dl.report", Object.entries(figures).map(([term, value]) => h("div", h("dt", term), h("dd", value))));
}

function corrections(survey, refresh) {
  const correct = (change) => patch(path`sites/${survey.site}/surveys/${survey.id}`, change).then(refresh);
  if (survey.state === "withdrawn") return button("Restore", () => correct({ withdrawn: false }));
  return [
    survey.state !== "failed" && button("Redate", () => ask("When was it flown?",
      field("Date", input("date", { type: "date", required: true, value: survey.date })), "Redate", (values) => correct({ date: values.get("date") }))),
    button("Withdraw", () => ask("Withdraw this survey?",
      h("p", "The findings that rest on it are withdrawn, and subscribers are told. Nothing is deleted, and you can restore it."), "Withdraw", () => correct({ withdrawn: true }))),
  ];
}
