// What reviews have taught, and the tiles whose labels `landwatch refine` doubts.

import { get, path, put, url } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { count, moment, number, percent } from "../core/format.js";
import { button, card, download, facts, page, swatch } from "../core/parts.js";

export default async function show(root, { site, signal }) {
  const [examples, doubts] = await Promise.all([path`sites/${site}/examples`, path`sites/${site}/doubts`].map((address) => get(address, {}, signal)));
  const quoted = /^[\w.-]+$/.test(site) ? site : `'${site.replaceAll("'", "'\\''")}'`;
  fill(root, page("Training", "Your decisions teach the next model.", null,
    card("Examples from reviews",
      h("p.soft", "A confirmed finding teaches what was there. A dismissed one teaches only if the pictures were misread: a permitted building is still a building."),
      facts([["Confirmed", number(examples.confirmed)], ["Dismissed as wrong", number(examples.dismissed)]]),
      h("pre", `landwatch examples --site ${quoted} --out examples\nlandwatch train ortho.tif examples --register register.gpkg --out model\nlandwatch train-classifier ortho.tif examples --register register.gpkg --model model --out model-2`),
      examples.confirmed + examples.dismissed > 0 && h(".actions", download(url(path`sites/${site}/examples.zip`), "Examples"))),
    doubts.length ? doubtsCard(site, doubts, quoted) : card("Doubted tiles",
      h("p.soft", "Refining a model finds the tiles whose labels look wrong. Send them here to keep or drop each."),
      h("pre", `landwatch refine ortho.tif --register register.gpkg --out model\nlandwatch doubts send model --site ${quoted}`))));
}

function doubtsCard(site, doubts, quoted) {
  const tally = h("b");
  const recount = () => fill(tally, `${count(doubts.length, "tile")}: ${[false, true].map((choice) => `${doubts.filter(({ dropped }) => dropped === choice).length} ${choice ? "dropped" : "kept"}`).join(", ")}`);
  const tile = (doubt) => {
    const choices = [["Keep", false], ["Drop", true]].map(([label, dropped]) => button(label, async () => {
      Object.assign(doubt, await put(path`sites/${site}/doubts/${doubt.number}`, { dropped }));
      mark();
    }, ".small"));
    const figure = h("figure.doubt",
      h("img", { src: url(path`sites/${site}/doubts/${doubt.number}/picture`), alt: "The tile, with its label and the model’s errors", loading: "lazy" }),
      h("figcaption", h("small.soft", { title: doubt.tile }, `${percent(doubt.disagreement)} differs`), h(".actions", choices)));
    const mark = () => {
      choices.forEach((choice, place) => (choice.ariaPressed = doubt.dropped === Boolean(place)));
      figure.classList.toggle("is-dropped", doubt.dropped === true);
      figure.title = doubt.author ? `${doubt.author}, ${moment(doubt.decided_at)}` : "";
      recount();
    };
    mark();
    return figure;
  };
  return card(null,
    h("header", h("div", h("h2", "Doubted tiles"), h("p.soft", "Drop a tile if its label is wrong. Keep it if the model is wrong: it has most to learn there.")), tally),
    h("ul.chart-legend", [["#ffeb3c", "Labelled as a building"], ["#ff285a", "Only the model sees one"], ["#00aaff", "The model sees none"]].map(([colour, text]) => h("li", swatch(colour), text))),
    h(".doubts", doubts.map(tile)),
    h("p.soft", "Then repeat ", h("code", "landwatch refine"), " with ", h("code", "--drop dropped.txt"), ":"),
    h("pre", named(`landwatch doubts dropped --site ${quoted} > dropped.txt`)),
    h(".actions", download(url(path`sites/${site}/doubts/dropped.txt`), "dropped.txt")));
}
