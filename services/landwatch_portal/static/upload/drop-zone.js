// Takes files and folders that are dropped or chosen.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** Calls `take` with a list of {name, file}. A name keeps the folders that were dropped. */
export function dropZone(title, hint, take) {
  const picker = h("input.unseen", {
    type: "file",
    multiple: true,
    onchange: () => {
      take([...picker.files].map((file) => ({ name: file.name, file })));
      picker.value = "";
    },
  });
  const zone = h("label.drop-zone", {
    ondragover: (event) => (event.preventDefault(), zone.classList.add("is-over")),
    ondragleave: () => zone.classList.remove("is-over"),
    ondrop: async (event) => {
      event.preventDefault();
      zone.classList.remove("is-over");
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
      take((await Promise.all(found.map(([entry, file]) => (entry ? filesIn(entry) : { name: file.name, file })))).flat());
    },
  }, picker, icon("upload"), h("b", title), h("small.soft", hint));
  return zone;
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return files;
}
