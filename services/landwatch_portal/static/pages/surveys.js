// A site's surveys, newest first, and the place to upload the next.

import { get, path, session, watch } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { page, toast } from "../core/parts.js";
import { changes } from "../upload/jobs.js";
import { surveyCard } from "../upload/survey-card.js";
import { uploadForm, uploadsInHand } from "../upload/upload-form.js";

export default async function show(root, { site, signal }) {
  const list = h(".stack");
  const refresh = await watch(signal, () => get(path`sites/${site}/surveys`), (surveys) => {
    const newestFirst = surveys.toSorted((a, b) => new Date(b.received_at) - new Date(a.received_at));
    fill(list, newestFirst.map((survey) => surveyCard(survey, () => refresh())));
  }, 1000);
  changes.addEventListener("arrival", ({ detail: upload }) => {
    if (upload.surveys.every((survey) => survey.state === "done")) toast("This survey is finished.");
    refresh();
  }, { signal });
  fill(root, page("Surveys", "Each capture of this site, with its quality report.", null,
    session.me.role !== "inspector" && uploadForm(site), uploadsInHand(site, signal), list));
}
