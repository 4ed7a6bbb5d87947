// What the hook remembers of a session from one event to the next, in a temporary file that the session's end removes.
// The agents end a session with the same event whether it finished, was deferred or broke down.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "../../lib/errors.ts";
import { keyOf } from "./hook-events.ts";

/** The session's letter has been sent, and it has made no call since. Any other marker is the key of its deferred call. */
export const REPORTED = "reported";

/** No approval rests on it. Without it, the worst that follows is a report of trouble where there was none. */
export class SessionMarker {
  readonly #path: string;

  constructor(session: string) {
    this.#path = join(tmpdir(), keyOf("intray-session", process.env.INTRAY_CLIENT_TOKEN, session));
  }

  read(): string | undefined {
    try {
      return readFileSync(this.#path, "utf8");
    } catch {
      return undefined;
    }
  }

  /** False if there is a marker already, so that of two hooks that race, one wins. */
  place(marker: string): boolean {
    try {
      writeFileSync(this.#path, marker, { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      return codeOf(error) !== "EEXIST";
    }
  }

  clear(): void {
    rmSync(this.#path, { force: true });
  }
}
