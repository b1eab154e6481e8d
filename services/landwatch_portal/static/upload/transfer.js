// Sends a file straight to the object store in parts. Whatever interrupts it, it goes on from the parts that are there.

import { ApiError, path, pause, post } from "../core/api.js";

const PARTS_AT_ONCE = 3;
const SAMPLE_BYTES = 1 << 16;
const SILENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 15_000;

/** Gives the file's SHA-256. `report(bytesSent, trouble)` is called as it goes. */
export async function transfer(site, file, signal, report) {
  if (!file.size) throw new Error(`${file.name} is empty. Export it again.`);
  const wanted = { stamp: await stampOf(file), size: file.size };
  let sent = 0;
  for (let failures = 0; ;) {
    signal.throwIfAborted();
    try {
      const { sha256, urls, part_bytes, missing_bytes } = await post(path`sites/${site}/transfers`, wanted);
      if (file.size - missing_bytes > sent) failures = 0;
      report((sent = file.size - missing_bytes));
      if (sha256) return sha256;
      await sendParts(file, urls, part_bytes, signal, (more) => report(sent + more));
    } catch (error) {
      if (!(error instanceof ApiError) || (error.status && error.status < 500)) throw error;
      await stampOf(file); // A file that has changed or gone fails here, and that is no outage.
      report(sent, `${error.message} Trying again…`);
      await pause(Math.min(LONGEST_PAUSE_MS, 500 * 2 ** failures++));
    }
  }
}

async function sendParts(file, urls, partBytes, signal, report) {
  const waiting = Object.entries(urls);
  const loaded = {};
  const lane = async () => {
    while (waiting.length) {
      const [number, address] = waiting.shift();
      const start = number * partBytes;
      await putPart(address, file.slice(start, start + partBytes), signal, (bytes) => {
        loaded[number] = bytes;
        report(Object.values(loaded).reduce((sum, each) => sum + each));
      });
    }
  };
  const failed = (await Promise.allSettled(Array.from({ length: PARTS_AT_ONCE }, lane))).find(({ reason }) => reason);
  if (failed) throw failed.reason;
}

/** Only XMLHttpRequest tells how far an upload has come. */
function putPart(address, blob, signal, report) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const stop = () => request.abort();
    let watchdog = setTimeout(stop, SILENCE_MS);
    signal.addEventListener("abort", stop);
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(stop, SILENCE_MS);
      report(loaded);
    };
    request.onloadend = () => {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", stop);
      const store = `The object store at ${new URL(address).host}`;
      if (request.status === 200) resolve();
      else if (signal.aborted) reject(signal.reason);
      else reject(new ApiError(request.status ? `${store} answered ${request.status}.` : `${store} cannot be reached.`, 0));
    };
    request.open("PUT", address);
    request.send(blob);
  });
}

/** Operators use one name every week, so the time and samples of the content count too. */
async function stampOf(file) {
  let hash = 0x811c9dc5;
  for (const start of [0, Math.floor(file.size / 2), Math.max(0, file.size - SAMPLE_BYTES)]) {
    const sample = await file.slice(start, start + SAMPLE_BYTES).arrayBuffer().catch(() => {
      throw new Error(`${file.name} has changed, or can no longer be read. Choose it again.`);
    });
    for (const byte of new Uint8Array(sample)) hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return JSON.stringify([file.name, file.lastModified, hash]);
}
