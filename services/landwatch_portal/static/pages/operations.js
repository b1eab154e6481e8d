// What is waiting, what has failed, and the means to try it again.

import { get, path, post, remove, watch } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { count, moment, number } from "../core/format.js";
import { ask } from "../core/forms.js";
import { badge, button, card, notice, page, table, toast } from "../core/parts.js";
import { siteLink } from "../core/route.js";

export default async function show(root, { signal }) {
  const [failed, letters, queues] = [h("div"), h("div"), h(".stack")];
  fill(root, page("Operations", "This page keeps itself up to date.", null, card("Failed surveys", failed), card("Dead letters", letters), card("Queues", queues)));

  const replay = async (rows) => {
    for (const { id } of rows) await post(path`dead-letters/${id}/replay`);
    toast(`${count(rows.length, "message")} sent again.`);
    await refresh();
  };
  const discard = (row) => ask("Discard this message?", h("p", "It is never tried again."), "Discard", () => remove(path`dead-letters/${row.id}`).then(refresh));
  const load = () => Promise.all([get("failed-surveys"), get("dead-letters")]);
  const refresh = await watch(signal, load, ([surveys, dead]) => {
    fill(failed, table(surveys, {
      Survey: (row) => [h("a", { href: siteLink(row.site, "surveys") }, named(row.name)), h("small.soft", named(row.site))],
      Received: (row) => moment(row.received_at),
      Cause: (row) => named(row.error),
      "#": (row) => {
        const own = dead.filter((letter) => letter.survey === row.id);
        return own.length ? button("Retry", () => replay(own), ".small") : badge("withdrawn", "Refused");
      },
    }, "No survey has failed."));
    fill(letters, table(dead, {
      Consumer: (row) => [row.consumer, row.site && h("small.soft", named(row.site))],
      When: (row) => moment(row.created_at),
      Cause: (row) => named(row.cause),
      "#": (row) => h(".actions", button("Retry", () => replay([row]), ".small"), button("Discard", () => discard(row), ".small")),
    }, "No service has given up on a message."));
  }, 5000);

  const figure = (value) => (value ? h("b", number(value)) : h("span.soft", "0"));
  await watch(signal, () => get("queues").catch((error) => ({ error: error.message })), ({ error, queues: rows, outbox }) =>
    fill(queues, error ? notice("bad", error) : [
      h(".dense", table(rows, {
        Service: (row) => h("b", row.service),
        Message: (row) => h("code", row.event),
        "#Waiting": (row) => figure(row.waiting),
        "#In hand": (row) => figure(row.in_hand),
        "#Oldest": (row) => (row.oldest_s === null ? h("span.soft", "–") : `${number(row.oldest_s)} s`),
        "#Dead": (row) => figure(row.dead_letters),
      })),
      h("p.soft", `${count(outbox, "message")} committed and not yet on the bus.`),
    ]), 2000);
}
