// The review queue.

import { get, path, session, watch } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { KINDS, STATUSES, VERDICTS } from "../core/format.js";
import { dialog, input, select } from "../core/forms.js";
import { button, empty, facts } from "../core/parts.js";
import { rememberQuery, siteLink } from "../core/route.js";
import { createCase } from "../review/case.js";
import { createCloseUp } from "../review/close-up.js";
import { DECISIONS } from "../review/decisions.js";
import { onKeys } from "../review/keys.js";
import { createQueue } from "../review/queue.js";
import { noSurvey } from "./no-survey.js";

const PRESETS = {
  waiting: ["To review", () => ({ status: ["open", "assigned"] })],
  mine: ["Assigned to me", () => ({ status: "assigned", assignee: session.me.name })],
  all: ["Any status", () => ({ status: STATUSES })],
};

export default async function show(root, { site, item, query, signal }) {
  let surveys;
  await watch(signal, () => get(path`sites/${site}/map`), (state) => (surveys = state.surveys), 15000);
  if (!surveys.length) return fill(root, noSurvey(site));

  const pane = h("article.case");
  const queue = createQueue(site, signal, choose);
  const statuses = [...Object.entries(PRESETS).map(([code, [label]]) => [code, label]), ...STATUSES];
  const search = input("search", { type: "search", value: query.search, placeholder: "Patch, parcel, register entry or id", "aria-label": "Search" });
  const filters = h("form.filters", { oninput: () => filter(), onsubmit: (event) => (event.preventDefault(), search.blur()) },
    search,
    select("status", statuses, query.status ?? "waiting", { "aria-label": "Status" }),
    select("verdict", [["", "Any verdict"], ...VERDICTS], query.verdict, { "aria-label": "Verdict" }),
    select("kind", [["", "Any kind"], ...KINDS], query.kind, { "aria-label": "Kind" }));
  const layout = h(".review",
    h("section.queue", h("header", h("h1", "Review"), filters, h(".queue-total.soft", queue.total, button("Keys", showKeys, ".quiet.keys-help"))), queue.element),
    pane);
  fill(root, layout);

  const finding = createCase(pane, {
    site, signal, extra: createCloseUp(site, () => surveys, signal), onClose: () => choose(null),
    async onReviewed(reviewed, wasUndone) {
      queue.update(reviewed);
      if (wasUndone) await choose(reviewed.id);
      else if (reviewed.status !== "open" && queue.isChosen(reviewed.id)) await step(1);
    },
  });

  async function choose(id) {
    queue.mark(id);
    layout.classList.toggle("has-case", Boolean(id));
    rememberQuery({}, siteLink(site, "findings", id));
    if (id) return finding.open(id);
    finding.clear();
    fill(pane, empty("review", "Choose a finding", "J and K move through the queue."));
  }

  async function step(by) {
    const id = await queue.neighbour(by);
    if (id) await choose(id);
  }

  async function filter(first) {
    const values = Object.fromEntries(new FormData(filters));
    rememberQuery(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value || undefined])));
    await queue.load({ ...values, ...PRESETS[values.status]?.[1]() });
    queue.mark(null);
    await choose(first ?? (window.innerWidth > 900 ? await queue.neighbour(1) : null));
  }

  onKeys({ j: () => step(1), k: () => step(-1), ArrowDown: () => step(1), ArrowUp: () => step(-1), "/": () => search.focus(), "?": showKeys }, signal);
  await filter(item);
}

function showKeys() {
  const keys = [["J", "Next finding"], ["K", "Previous finding"], ...DECISIONS.map(({ key, label }) => [key.toUpperCase(), label]), ["N", "Write a note"], ["/", "Search"]];
  dialog("Keys", (close) => h(".form", facts(keys.map(([key, text]) => [h("kbd", key), text])), h(".actions", button("Close", close))));
}
