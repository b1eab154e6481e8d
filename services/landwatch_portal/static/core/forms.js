// Fields, forms and dialogs.

import { fill, h } from "./dom.js";
import { word } from "./format.js";
import { button, notice } from "./parts.js";

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const input = (name, attributes = {}) => h("input", { name, dir: "auto", ...attributes });

/** Each option is a code, or a pair of a value and its label. */
export function select(name, options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, word(option)]));
  return h("select", { name, ...attributes }, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export const ticks = (legend, name, values, chosen, label = word) =>
  h("fieldset.ticks", h("legend", legend), values.map((value) =>
    h("label", h("input", { type: "checkbox", name, value, checked: chosen.includes(value) }), label(value))));

/** Hands `submit` the FormData and the button that was pressed. A failure shows above the buttons. */
export function form(fields, buttons, submit) {
  const failure = h("div", { role: "alert" });
  const element = h("form.form", fields, failure, h(".actions", buttons));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(failure);
    try {
      await submit(new FormData(element), event.submitter);
    } catch (error) {
      fill(failure, notice("bad", error.message));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function dialog(title, content) {
  const element = h("dialog", { onclose: () => element.remove() }, h("h2", title));
  element.append(content(() => element.close()));
  document.body.append(element);
  element.showModal();
  return element;
}

/** A form in a dialog, which closes once `submit` has succeeded. */
export const ask = (title, fields, verb, submit) =>
  dialog(title, (close) => form(fields, [button("Cancel", close), h("button.primary", verb)], async (values) => {
    await submit(values);
    close();
  }));

/** For what is shown only once. */
export const reveal = (title, text, secret) =>
  dialog(title, (close) => h(".form", h("p", text), h("code.secret", secret), h(".actions", button("Done", close, ".primary"))));
