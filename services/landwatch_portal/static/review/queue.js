// The list of findings, most urgent first. It loads more as it is scrolled.

import { get, path } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { area, count, day, word } from "../core/format.js";
import { badge, empty } from "../core/parts.js";
import { siteLink } from "../core/route.js";

export function createQueue(site, signal, choose) {
  const [list, total, end] = [h("div"), h("span"), h(".queue-end")];
  const element = h(".queue-rows", list, end);
  let view = { filters: {}, items: [], next: null, loading: null };
  let chosen = null;

  const row = (item) => h(`a.queue-row.${item.verdict}`, {
    href: siteLink(site, "findings", item.id),
    "data-id": item.id,
    "aria-current": item.id === chosen && "true",
    onclick: (event) => event.ctrlKey || event.metaKey || (event.preventDefault(), choose(item.id)),
  },
  h("b", word(item.kind)), h("span.n", area(item.area_m2)),
  h("small.soft", day(item.after_date), " · ", item.assignee ? named(item.assignee) : item.patch),
  badge(item.status === "open" ? item.verdict : item.status));
  const rowOf = (id) => list.querySelector(`[data-id="${CSS.escape(id)}"]`);

  function more(own = view) {
    own.loading ??= get(path`sites/${site}/queue`, { ...own.filters, after: own.next }, signal).then((page) => {
      if (own !== view) return;
      if (!own.items.length) {
        fill(total, count(page.total, "finding"));
        fill(list, !page.total && empty("check", "Nothing here", "No finding fits these filters."));
        element.scrollTop = 0;
      }
      own.items.push(...page.items);
      own.next = page.next;
      list.append(...page.items.map(row));
    }).finally(() => (own.loading = null));
    return own.loading;
  }

  new IntersectionObserver(([seen]) => seen.isIntersecting && view.next && more(), { root: element, rootMargin: "600px" }).observe(end);

  return {
    element,
    total,
    load: (filters) => more((view = { filters, items: [], next: null, loading: null })),
    isChosen: (id) => id === chosen,
    mark(id) {
      chosen = id;
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      if (!id) return;
      rowOf(id)?.setAttribute("aria-current", "true");
      rowOf(id)?.scrollIntoView({ block: "nearest" });
    },
    /** A decided finding keeps its place, so that the list does not move under the hand. */
    update: (finding) => rowOf(finding.id)?.replaceWith(row(finding)),
    async neighbour(step) {
      const place = view.items.findIndex((item) => item.id === chosen) + step;
      if (place >= view.items.length && view.next) await more();
      return view.items[place]?.id;
    },
  };
}
