// What an inspector can decide about a finding, and the key for each.

import { get, path, session } from "../core/api.js";
import { h } from "../core/dom.js";
import { ask, dialog, field, form, input, select } from "../core/forms.js";
import { button } from "../core/parts.js";

const NO_BUILDING = "There is no building";
const MISREADINGS = {
  new_building: { not_there: NO_BUILDING, unchanged: "The building was there before" },
  extended_building: { not_there: "There is no such part", unchanged: "That part was there before" },
  demolished_building: { not_there: "There never was a building", unchanged: "The building still stands" },
  unregistered_building: { not_there: NO_BUILDING },
  missing_building: { unchanged: "The building stands" },
  cleared_trees: { not_there: "There never were trees", unchanged: "The trees still stand" },
  lost_field: { not_there: "It never was a field", unchanged: "It is still a field" },
  eroded_bank: { not_there: "There is no water", unchanged: "It was water before" },
};

/** The grounds on which a kind of finding can be dismissed, in words. */
export const groundsFor = (kind) => ({ ...MISREADINGS[kind], permitted: "It is real, and in order", other: "Another reason" });

/** `offer` gives the statuses in which a decision is offered. `take` calls `review` with its fields. */
export const DECISIONS = [
  { label: "Confirm", key: "c", style: ".primary", offer: ["open", "assigned"], take: (review) => review({ status: "confirmed" }) },
  { label: "Dismiss", key: "d", offer: ["open", "assigned", "confirmed"], take: dismiss },
  { label: "Assign", key: "a", offer: ["open", "assigned", "confirmed"], take: assign },
  { label: "Resolve", key: "r", offer: ["open", "assigned", "confirmed"], take: (review) => review({ status: "resolved" }) },
  { label: "Reopen", key: "o", offer: ["assigned", "confirmed", "dismissed", "resolved"], take: (review) => review({ status: "open" }) },
];

function dismiss(review, finding) {
  const choices = Object.entries(groundsFor(finding.kind)).map(([value, title], place) =>
    h("button.choice", { value }, h("kbd", place + 1), h("span", h("b", title), MISREADINGS[finding.kind]?.[value] && h("small", "The model learns from this."))));
  const element = dialog("Why is it dismissed?", (close) =>
    form([choices, field("Note", input("note", { maxlength: 4000, onkeydown: (event) => event.key === "Enter" && event.preventDefault() }), "Optional. Write it before you choose.")],
      button("Cancel", close), async (values, pressed) => {
        await review({ status: "dismissed", grounds: pressed.value, note: values.get("note") || null });
        close();
      }));
  element.addEventListener("keydown", (event) => event.target.matches("input") || choices[event.key - 1]?.click());
}

async function assign(review, finding) {
  const names = await get(path`sites/${finding.site}/inspectors`);
  const fields = [
    field("Inspector", select("assignee", names.map((name) => [name, name]), finding.assignee ?? session.me.name)),
    field("Note", input("note", { maxlength: 4000 })),
  ];
  const element = ask("Assign this finding", fields, "Assign", (values) =>
    review({ status: "assigned", assignee: values.get("assignee"), note: values.get("note") || null }));
  element.querySelector("select").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
}
