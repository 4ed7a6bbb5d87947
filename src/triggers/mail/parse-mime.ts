// Parsing cannot be paused, and takes about a second for the largest mail. So a large one is parsed in a thread of its own.

import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import PostalMime, { type Email } from "postal-mime";

const LIMITS = { maxNestingDepth: 32, maxPartCount: 1000, maxHeadersSize: 256 * 1024 };
/** Anything smaller is parsed sooner than a thread starts. */
const LARGE_BYTES = 512 * 1024;

/** Text and not a file, so that the build need not keep a module apart for it. */
const THREAD = `
const { parentPort, workerData: { library, source, limits } } = require("node:worker_threads");
const exported = require(library);
(exported.default ?? exported).parse(source, limits).then(
  (email) => parentPort.postMessage({ email }),
  (error) => parentPort.postMessage({ error }),
);`;

/** Throws if the message exceeds the limits above. */
export async function parseMime(source: Buffer): Promise<Email> {
  if (source.length < LARGE_BYTES) return PostalMime.parse(source, LIMITS);
  const library = createRequire(import.meta.url).resolve("postal-mime");
  const thread = new Worker(THREAD, { eval: true, workerData: { library, source, limits: LIMITS } });
  const [answer]: ({ email: Email } | { error: Error })[] = await once(thread, "message");
  if (answer && "email" in answer) return answer.email;
  throw answer?.error;
}
