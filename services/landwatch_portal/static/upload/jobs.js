// The uploads in hand. They go on while other pages are shown.

import { get, path, pause, post } from "../core/api.js";
import { transfer } from "./transfer.js";

export const jobs = new Set();
export const changes = new EventTarget();
const changed = () => changes.dispatchEvent(new Event("change"));

window.addEventListener("beforeunload", (event) => [...jobs].some((job) => job.isSending) && event.preventDefault());

/** Gives each file's entry in a manifest. `report(bytesSent, trouble)` is called as they go. */
export async function sendFiles(site, files, signal, report) {
  const sources = [];
  let before = 0;
  for (const { name, file } of files) {
    sources.push({ name, sha256: await transfer(site, file, signal, (sent, trouble) => report(before + sent, trouble)) });
    before += file.size;
  }
  return sources;
}

export function drop(job) {
  job.stopper.abort();
  jobs.delete(job);
  changed();
}

export async function startUpload(site, files, manifest) {
  const size = files.reduce((sum, { file }) => sum + file.size, 0);
  const job = { site, files, manifest, size, sent: 0, isSending: true, stopper: new AbortController(), samples: [] };
  const { signal } = job.stopper;
  jobs.add(job);
  changed();
  try {
    const sources = await sendFiles(site, files, signal, (sent, trouble) => {
      Object.assign(job, { sent, trouble });
      job.samples = [...job.samples.filter(([time]) => time > performance.now() - 10_000), [performance.now(), sent]];
      changed();
    });
    signal.throwIfAborted();
    let upload = await post(path`sites/${site}/uploads`, { files: sources, ...manifest });
    job.isSending = false;
    changed();
    while (!upload.surveys.length && !upload.error && !signal.aborted) {
      await pause(400);
      upload = await get(path`sites/${site}/uploads/${upload.id}`).catch(() => upload);
    }
    if (upload.error) throw new Error(upload.error);
    jobs.delete(job);
    changes.dispatchEvent(new CustomEvent("arrival", { detail: upload }));
  } catch (error) {
    Object.assign(job, { isSending: false, error: error.message });
  }
  changed();
}

/** Over the last ten seconds, or null while that says little. */
export function bytesPerSecond({ samples }) {
  const [[start, from], [end, to]] = [samples[1] ?? [0, 0], samples.at(-1) ?? [0, 0]];
  return end - start > 1500 && to > from ? ((to - from) * 1000) / (end - start) : null;
}
