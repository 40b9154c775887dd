/** @import {Params} from "./types.js" */

/** What the server says has gone wrong. */
export class Failure extends Error {
  /** @param {{message: string, line?: number, column?: number, overtaken?: boolean}} details */
  constructor(details) {
    super(details.message);
    this.details = details;
  }
}

/** @param {Params} params */
export function encode(params) {
  const encoded = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (Array.isArray(value)) for (const each of value) encoded.append(name, String(each));
    else if (value || value === 0) encoded.append(name, String(value));
  }
  return encoded.toString();
}

const longestAddress = 60_000;
const gone = "the workbench does not answer. Start crossbranch browse again, and reload this page. What you saved is kept";

/**
 * @param {string} path
 * @param {Params} params
 * @param {RequestInit} init
 */
async function send(path, params, init) {
  const address = `${path}?${encode(params)}`;
  if (address.length > longestAddress) throw new Failure({ message: "that is too long: a query can have some 20,000 characters" });
  const response = await fetch(address, init);
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) throw new Failure({ message: (await response.text()).trim() });
  return response;
}

/**
 * Reads the lines of an answer up to its result.
 * @param {Response} response
 * @param {(progress: any) => void} [onProgress]
 * @returns {Promise<any>}
 */
async function read(response, onProgress) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let last;
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      last = JSON.parse(line);
      if ("progress" in last) onProgress?.(last.progress);
    }
  }
  if (last && "result" in last) return last.result;
  throw new Failure(last?.error ?? { message: "the answer broke off: try again" });
}

/**
 * A lost connection is a TypeError, which says nothing to a user.
 * @param {unknown} error
 * @returns {never}
 */
function explain(error) {
  const isLost = error instanceof TypeError && /fetch|network|load failed|input stream/i.test(error.message);
  throw isLost ? new Failure({ message: gone }) : error;
}

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal]
 * @property {object} [body] a Blob, or else something to send as JSON
 * @property {(progress: any) => void} [onProgress]
 */

/**
 * @param {string} name
 * @param {Params} params
 * @param {CallOptions} [options]
 */
export function call(name, params, { signal, body, onProgress } = {}) {
  const post = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  return send(`api/${name}`, params, { signal, ...post })
    .then((response) => read(response, onProgress))
    .catch(explain);
}

/**
 * Saves a file only once it has come whole.
 * @param {string} name
 * @param {Params} params
 * @param {AbortSignal} signal
 */
export async function download(name, params, signal) {
  const response = await send(`download/${name}`, params, { signal }).catch(explain);
  const disposition = response.headers.get("Content-Disposition");
  if (!disposition) {
    await read(response);
    throw new Failure({ message: "there is nothing to download" });
  }
  const file = await response.blob().catch(() => {
    signal.throwIfAborted();
    throw new Failure({ message: "the file could not be finished. Try another format: the window that runs crossbranch has the cause" });
  });
  save(file, decodeURIComponent(disposition.replace(/^.*=(utf-8'')?|"/g, "")));
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function save(file, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
