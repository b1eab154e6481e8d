// The portal's HTTP API. Addresses are relative, so the portal works under any path prefix.

export const session = { me: null, onEnd: () => {} };

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A template tag that escapes each value as one step of a path: path`sites/${name}`. */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export function url(address, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().filter((value) => (value ?? "") !== "").map((value) => [name, value]));
  return `api/${address}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export const get = (address, query, signal) => request(url(address, query), { signal });
export const post = (address, body, query) => send("POST", address, body, query);
export const put = (address, body, query) => send("PUT", address, body, query);
export const patch = (address, body) => send("PATCH", address, body);
export const remove = (address) => send("DELETE", address);

function send(method, address, body, query) {
  const headers = { "X-CSRF-Token": session.me?.csrf ?? "" };
  if (body !== undefined && !(body instanceof FormData || body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  return request(url(address, query), { method, headers, body });
}

async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new ApiError("The portal does not answer. Check the connection.", 0);
  });
  const answer = await response.json().catch(() => null);
  options.signal?.throwIfAborted();
  if (response.ok) return answer;
  if (response.status === 401 && session.me) session.onEnd();
  throw new ApiError(explain(answer?.detail) ?? `The portal answered ${response.status}. Try again.`, response.status);
}

function explain(detail) {
  if (!Array.isArray(detail)) return detail;
  return detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg.replace("Value error, ", "")}`).join(". ");
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Shows what `load` gives now, and again whenever it differs, until the page is left. */
export async function watch(signal, load, show, intervalMs = 3000) {
  let last;
  const refresh = async () => {
    const fresh = await load();
    const text = JSON.stringify(fresh);
    if (text !== last && !signal.aborted) show(fresh);
    last = text;
  };
  await refresh();
  (async () => {
    while (!signal.aborted) {
      await pause(intervalMs);
      // An outage leaves what is shown in place, and the next round tries again.
      if (!signal.aborted && !document.hidden) await refresh().catch((error) => console.warn(error));
    }
  })();
  return refresh;
}
