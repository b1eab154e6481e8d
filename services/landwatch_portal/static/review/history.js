// All that has happened to a finding, and the form that adds a field note.

import { path, post, url } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { count, moment, word } from "../core/format.js";
import { form } from "../core/forms.js";
import { icon } from "../core/icons.js";
import { groundsFor } from "./decisions.js";

const DEEDS = { raised: "raised it", open: "reopened it", assigned: "assigned it to ", grown: "reopened it later, as it had grown", note: "added a note", withdrawn: "withdrew it, as it no longer holds" };

export const history = (finding) => h("ol.history", finding.history.map((event) => h(`li.${event.what}`,
  h("p", h("b", named(event.author)), " ", DEEDS[event.what] ?? `${event.what} it`,
    event.what === "assigned" && h("b", named(event.assignee ?? "nobody")),
    event.grounds && `: ${(groundsFor(finding.kind)[event.grounds] ?? word(event.grounds)).toLowerCase()}`),
  h("time.soft", { datetime: event.at }, moment(event.at)),
  event.text && h("blockquote", { dir: "auto" }, event.text),
  event.photos.length > 0 && h(".photos", event.photos.map((photo) => {
    const href = url(path`sites/${finding.site}/findings/${finding.id}/photos/${photo}`);
    return h("a", { href, target: "_blank" }, h("img", { src: href, alt: "A photo from the field", loading: "lazy" }));
  })))));

export function noteForm(finding, added) {
  const chosen = h("span", "Photos");
  const photos = h("input.unseen", {
    type: "file", name: "photos", accept: "image/jpeg,image/png,image/webp", multiple: true,
    onchange: () => fill(chosen, count(photos.files.length, "photo")),
  });
  const text = h("textarea", {
    name: "text", dir: "auto", rows: 2, maxlength: 4000, placeholder: "Add a field note", "aria-label": "Field note",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && text.form.requestSubmit(),
  });
  return form(text, [h("label.button", photos, icon("camera"), chosen), h("button", "Add note")], async (values) => {
    if (!photos.files.length) values.delete("photos");
    await post(path`sites/${finding.site}/findings/${finding.id}/notes`, values);
    text.form.reset();
    text.blur();
    fill(chosen, "Photos");
    await added();
  });
}
