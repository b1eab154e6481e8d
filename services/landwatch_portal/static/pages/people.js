// Users and tokens.

import { get, patch, path, post, remove, session } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { moment, word } from "../core/format.js";
import { ask, field, input, reveal, select } from "../core/forms.js";
import { icon } from "../core/icons.js";
import { badge, button, card, page, table } from "../core/parts.js";

const FIRST_ADMIN = "first-admin"; // The command line uses it, so a click must not end it.
const ROLES = [["inspector", "Inspector: sees and decides on findings"], ["uploader", "Uploader: sends surveys, and sees no finding"], ["admin", "Admin: everything"]];

export default async function show(root, route) {
  const [users, tokens] = await Promise.all(["users", "tokens"].map((address) => get(address, {}, route.signal)));
  const again = () => show(root, route);
  const name = field("Name", input("name", { required: true, maxlength: 100, autocomplete: "off" }));
  const invite = (link) => {
    reveal("Hand over this link", `It works once, until ${moment(link.expires_at)}, and asks for a password.`, new URL(`.${link.path}`, location.href).href);
    return again();
  };
  const addUser = () => ask("Add a user", [name, rights()], "Add", (values) => post("users", { name: values.get("name").trim(), ...read(values) }).then(invite));
  const addToken = () => ask("Make a token", [name, rights()], "Make", async (values) => {
    const { token } = await post("tokens", { name: values.get("name"), ...read(values) });
    reveal("Copy the token now", "It is not shown again.", token);
    await again();
  });
  const change = (user, changes) => patch(path`users/${user.name}`, changes).then(again);
  const userActions = (user) => !(session.me.is_user && user.name === session.me.name) && h(".actions",
    button("Rights", () => ask(["Rights of ", named(user.name)], rights(user), "Save", (values) => change(user, { rights: read(values) })), ".small"),
    !user.disabled && button("New link", () => ask("Make a new link?", h("p", "The password of ", named(user.name), " stops working at once."), "Make", () => post(path`users/${user.name}/invitation`).then(invite)), ".small"),
    button(user.disabled ? "Enable" : "Disable", () => change(user, { disabled: !user.disabled }), ".small"));
  const revoke = (token) => ask("Revoke this token?", h("p", "Whatever uses ", named(token.name), " stops working, and so do the browsers that it logged in."), "Revoke", () => remove(path`tokens/${token.id}`).then(again));
  const common = { Name: (row) => h("b", named(row.name)), Role: (row) => word(row.role), Sites: (row) => (row.sites ? row.sites.map((site, place) => [place > 0 && ", ", named(site)]) : "All") };
  const heading = (title, text, action) => h("header", h("div", h("h2", title), h("p.soft", text)), h(".actions", action));

  fill(root, page("People", "Who may do what, and on which sites.", null,
    card(null, heading("Users", "Each chooses a password through a link that you hand over.", button([icon("plus"), "Add a user"], addUser, ".primary")),
      table(users, { ...common, State: (user) => (user.disabled ? badge("withdrawn", "Disabled") : user.has_password ? badge("done", "Active") : badge("assigned", "Invited")), "#": userActions }, "There is no user yet.")),
    card(null, heading("Tokens", "For the command line, scripts and GIS programs.", button([icon("plus"), "Make a token"], addToken)),
      table(tokens, { ...common, "#": (token) => token.id === FIRST_ADMIN ? h("small.soft", "From the portal’s settings") : button("Revoke", () => revoke(token), ".small") }, "There is no token."))));
}

function rights({ role, sites } = { role: "inspector", sites: [] }) {
  const names = h("textarea", { name: "sites", rows: 3, dir: "auto", required: true, disabled: !sites }, sites?.join("\n"));
  const all = h("input", { type: "checkbox", name: "all", checked: !sites, onchange: () => (names.disabled = all.checked) });
  const known = h(".actions");
  get("sites").then((stored) => fill(known, stored.slice(0, 30).map((site) =>
    button(["+ ", named(site)], () => (names.value = [...new Set([...lines(names.value), site])].join("\n")), ".small"))));
  return [field("Role", select("role", ROLES, role)), field("Sites", names, "One a line. A site need not exist yet."), known, h("label.switch", all, "Every site, future ones too")];
}

const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const read = (values) => ({ role: values.get("role"), sites: values.has("all") ? null : lines(values.get("sites")) });
