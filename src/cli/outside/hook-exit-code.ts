// How a command of Codex's ended. Its event has the output alone, and only its transcript has the exit code.
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { tryParseJson } from "../../lib/json.ts";

/** The command's entry is among the last, and holds its output. */
const TAIL_BYTES = 4_000_000;
/** Codex writes its transcript in the background, so the entry may come a moment after the event. */
const PAUSES_MS = [0, 50, 250];

/** Undefined if Codex keeps no transcript, or has changed its form. */
export async function exitCodeIn(transcript: string, callId: string): Promise<number | undefined> {
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    const tail = await tailOf(transcript).catch(() => undefined);
    if (tail === undefined) return undefined;
    for (const line of tail.split("\n").filter((entry) => entry.includes(callId))) {
      const item = Object(tryParseJson(line)).payload?.item;
      if (item?.id === callId && typeof item.exit_code === "number") return item.exit_code;
    }
  }
  return undefined;
}

async function tailOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const length = Math.min(size, TAIL_BYTES);
    return (await file.read(Buffer.alloc(length), 0, length, size - length)).buffer.toString();
  } finally {
    await file.close();
  }
}
