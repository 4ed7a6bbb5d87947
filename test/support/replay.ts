import { expect } from "vitest";

/** Starts a replay through the API, and returns its report once it has ended. */
export async function replay(intray, target, options = {}) {
  const { status, body } = await intray.post("/replays", { target, ...options });
  if (status !== 202) throw new Error(body.error.message);
  return ended(intray, body);
}

export async function ended(intray, { id }) {
  const report = () => intray.get(`/replays/${id}`);
  await expect
    .poll(async () => (await report()).status, { timeout: 60_000, interval: 20 })
    .not.toBe("running");
  return report();
}

export const verdictsOf = ({ runs }) => runs.map(({ verdict }) => verdict);
