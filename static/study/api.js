/** Requests to the server, which either succeed, are refused for good, or are worth retrying. */

export const API = "/api/v1";
export const STATUS = { unknownToken: 401, withdrawn: 410, tooLarge: 413 };

const PATIENCE_MS = 20_000;
const SLOWEST_BYTES_PER_MS = 10;
const LONGEST_PAUSE_MS = 10_000;
const WORTH_RETRYING = [408, 425, 429];

/** The server understood, and will never accept this request. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{ field: string | null, message: string }[]} problems
   */
  constructor(status, problems) {
    super(problems.map((problem) => problem.message).join(" "));
    this.status = status;
    this.problems = problems;
  }
}

/** The network or the server failed. The request may or may not have taken effect. */
export class Unreachable extends Error {
  /** @param {number} status Zero if nothing answered. */
  constructor(status = 0) {
    super("The server could not be reached.");
    this.status = status;
  }
}

/**
 * @typedef {object} Options
 * @property {string} [token]
 * @property {string} [method]
 * @property {string | ArrayBuffer} [body]
 * @property {string} [type] The body's media type.
 */

/**
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>} Parsed JSON, a Blob of sound or a picture, or null.
 */
export async function request(path, { token, method, body, type = "application/json" }) {
  const headers = new Headers(body === undefined ? {} : { "Content-Type": type });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const size = typeof body === "string" ? body.length : (body?.byteLength ?? 0);
  const abort = new AbortController();
  let timer = setTimeout(() => abort.abort(), PATIENCE_MS + size / SLOWEST_BYTES_PER_MS);
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  };
  try {
    const { signal } = abort;
    const response = await fetch(path, { method, headers, body, signal, redirect: "error" });
    return await read(response, keepWaiting);
  } catch (error) {
    throw error instanceof Refusal || error instanceof Unreachable ? error : new Unreachable();
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A Wi-Fi login page or a proxy may answer in the server's place, with any status, but in HTML.
 * @param {Response} response
 * @param {() => void} onProgress
 */
async function read(response, onProgress) {
  const { ok, status } = response;
  const type = response.headers.get("Content-Type") ?? "";
  if (status === 204) return null;
  if (status === STATUS.tooLarge)
    throw new Refusal(status, [{ field: null, message: "Too large." }]);
  if (ok && /^(audio|video|image)\//.test(type)) return readMedia(response, onProgress);
  if (!type.includes("json") || status >= 500 || WORTH_RETRYING.includes(status)) {
    throw new Unreachable(status);
  }
  const content = await response.json();
  if (!ok) throw new Refusal(status, content.errors ?? []);
  return content;
}

/**
 * A long clip may take minutes on a slow network, so each piece that arrives is reported.
 * @param {Response} response
 * @param {() => void} onProgress
 */
function readMedia({ body, headers }, onProgress) {
  const watching = new TransformStream({
    transform(piece, stream) {
      onProgress();
      stream.enqueue(piece);
    },
  });
  return new Response(body?.pipeThrough(watching), { headers }).blob();
}

/**
 * Repeat until the server answers. A refusal is thrown.
 * @template T
 * @param {() => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function persist(attempt) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    }
    await backOff(failures);
  }
}

/**
 * Wait longer after each failure, but not once the network or the person is back.
 * @param {number} failures
 */
export async function backOff(failures) {
  // The jitter keeps everyone from returning at once when the server restarts.
  const pauseMs = Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  const waiting = new AbortController();
  await new Promise((resume) => {
    setTimeout(resume, pauseMs);
    addEventListener("online", resume, { signal: waiting.signal });
    document.addEventListener("visibilitychange", resume, { signal: waiting.signal });
  });
  waiting.abort();
}
