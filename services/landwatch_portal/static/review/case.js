// One finding: its pictures, its facts, its history and the decisions that can be taken on it.

import { get, path, post, url } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { area, day, number, percent, word } from "../core/format.js";
import { icon } from "../core/icons.js";
import { badge, button, facts, notice, toast } from "../core/parts.js";
import { siteLink } from "../core/route.js";
import { DECISIONS } from "./decisions.js";
import { history, noteForm } from "./history.js";
import { onKeys } from "./keys.js";

/** Draws into `element`. `onReviewed(finding, wasUndone)` follows each decision, and `extra(finding)` goes below the facts. */
export function createCase(element, { site, signal, onReviewed, onClose, extra }) {
  let wanted = null;
  let finding = null;
  let parts = null;

  async function open(id) {
    if (id !== wanted) finding = null; // Keys must not act on a finding that is being left.
    wanted = id;
    const fresh = await get(path`sites/${site}/findings/${id}/case`, {}, signal).catch((error) => {
      if (wanted === id && error.status) fill(element, h(".case-body", notice("bad", error.message)));
      throw error;
    });
    if (wanted !== id) return null;
    if (!finding) lay(fresh);
    finding = fresh;
    fill(parts.status, badge(fresh.verdict), badge(fresh.status), fresh.assignee && h("span.soft", named(fresh.assignee)));
    fill(parts.decisions, DECISIONS.filter(({ offer }) => offer.includes(fresh.status)).map(({ label, key, style, take }) =>
      button([label, h("kbd", { "aria-hidden": "true" }, key.toUpperCase())], () => take(reviewOf(fresh), fresh), style, { "aria-keyshortcuts": key })));
    fill(parts.history, history(fresh));
    return fresh;
  }

  const reviewOf = (before) => async (fields, isUndo = false) => {
    await post(path`sites/${before.site}/findings/${before.id}/reviews`, fields);
    const { status, assignee, grounds } = before;
    if (!isUndo) toast(`${word(before.kind)} ${fields.status === "open" ? "reopened" : fields.status}`, { undo: () => reviewOf(before)({ status, assignee, grounds }, true) });
    await onReviewed({ ...before, assignee: null, ...fields }, isUndo);
    if (wanted === before.id && finding) await open(before.id);
  };

  function lay(fresh) {
    parts = { status: h(".status"), decisions: h(".decisions"), history: h("div") };
    fill(element,
      h("header.case-head",
        button(icon("close"), onClose, ".quiet.leave", { "aria-label": "Close" }),
        h("div", h("h2", word(fresh.kind), h("span.soft", ` ${area(fresh.area_m2)}`)), parts.status),
        parts.decisions),
      h(".case-body",
        h(".evidence", (fresh.before_survey || !extra) && pictures(fresh), extra?.(fresh)),
        h(".particulars",
          h(`p.reason.${fresh.verdict}`, fresh.reason),
          particulars(fresh),
          h(".actions",
            h("a.button", { href: url(path`sites/${fresh.site}/findings/${fresh.id}/case-file.pdf`), download: true }, icon("file"), "Case file"),
            extra ? h("a.button", { href: mapLink(fresh) }, icon("map"), "On the map")
              : h("a.button", { href: siteLink(site, "findings", fresh.id) }, icon("review"), "In the queue")),
          h("h3", "History"), parts.history, noteForm(fresh, () => wanted === fresh.id && open(fresh.id)))));
  }

  const press = (key) => (event) => finding && !event.repeat && element.querySelector(`[aria-keyshortcuts=${key}]`)?.click();
  onKeys({
    ...Object.fromEntries(DECISIONS.map(({ key }) => [key, press(key)])),
    n: () => element.querySelector("textarea")?.focus(),
    Escape: () => wanted && onClose(),
  }, signal);
  return { open, clear: () => (fill(element), (wanted = finding = null)) };
}

const mapLink = ({ site, id, before_survey, after_survey }) =>
  `${siteLink(site, "map")}?${new URLSearchParams({ finding: id, before: before_survey ?? "", after: after_survey })}`;

const pictures = (finding) => h(".pictures", ["before", "after"].filter((side) => finding[`${side}_survey`]).map((side) =>
  h("figure",
    h("img", { src: url(path`sites/${finding.site}/findings/${finding.id}/pictures/${side}`), alt: `The place, ${side}`, onerror: (event) => event.target.replaceWith(h(".lost", "This survey is no longer in use.")) }),
    h("figcaption", h("b", finding.before_survey ? word(side) : "Seen"), ` ${day(finding[`${side}_date`])}`))));

const particulars = (finding) => facts([
  ["Area", area(finding.area_m2)],
  ["Added height", finding.added_height_m && `${number(finding.added_height_m, 1)} m, about ${finding.added_floors} floors`],
  ["Seen", !finding.before_survey && day(finding.after_date)],
  ["Position", h("span.whole", `${finding.lat.toFixed(6)}, ${finding.lon.toFixed(6)}`)],
  ["Patch", finding.patch],
  ["Parcel", finding.parcel_id && named(finding.parcel_id)],
  ["Register", finding.register_id ? named(finding.register_id) : finding.registered === false && "Not registered"],
  ["Confidence", finding.confidence && percent(finding.confidence)],
  ["Rule", word(finding.rule)],
  ["Id", h("code.whole", finding.id)],
]);
