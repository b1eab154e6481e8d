// Logging in, by password or by a link, and choosing a password.

import { post, put, session } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { ask, field, form, input } from "../core/forms.js";
import { notice, toast } from "../core/parts.js";

const frame = (app, ...content) => fill(app, h(".login", h("main",
  h(".brand", h("img", { src: "assets/icon.svg", alt: "" }), "Landwatch"), content))).querySelector("input:not([hidden])").focus();

/** The address stays as it is, so that a link from an alert opens its finding after the login. */
export async function showLogin(app, route, done) {
  document.title = "Log in · Landwatch";
  let failure = null;
  if (route.page === "login") {
    history.replaceState(null, "", route.query.to?.startsWith("/") ? `#${route.query.to}` : "#/sites");
    try {
      if (route.item) session.me = await post("login/link", { code: route.item });
    } catch (error) {
      failure = error.message;
    }
    if (session.me && failure) toast(failure, { tone: "bad" });
    if (session.me) return done();
  }
  const fields = [
    field("Name", input("name", { required: true, autocomplete: "username", autocapitalize: "none" })),
    field("Password", input("password", { type: "password", required: true, autocomplete: "current-password" })),
  ];
  frame(app, h("h1", "Log in"), failure && notice("bad", failure),
    form(fields, h("button.primary", "Log in"), async (values) => {
      session.me = await post("login", Object.fromEntries(values));
      done();
    }),
    h("p.soft", "An admin can give you an account or a new password. The first admin runs ", h("code", "landwatch login"), "."));
}

const passwordFields = () => [
  input("user", { hidden: true, autocomplete: "username", value: session.me.name }),
  field("New password", input("password", { type: "password", required: true, minlength: 12, autocomplete: "new-password" }), "At least 12 characters. A few unrelated words do well."),
  field("The same again", input("again", { type: "password", required: true, autocomplete: "new-password" })),
];

async function save(values) {
  if (values.get("password") !== values.get("again")) throw new Error("The two passwords differ.");
  session.me = await put("me/password", { current: values.get("current") ?? "", password: values.get("password") });
  toast("Your password is set.");
}

export const choosePassword = (app, done) => frame(app, h("h1", "Welcome, ", named(session.me.name)),
  form(passwordFields(), h("button.primary", "Set password"), (values) => save(values).then(done)));

export const changePassword = () => ask("Change your password", [
  field("Current password", input("current", { type: "password", required: true, autocomplete: "current-password" })), passwordFields(),
], "Change", save);
