// Passes a command's output on, and lets this process read it on the way.
import { execFileSync, spawn } from "node:child_process";
import { constants, fstatSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";

/** After the command has ended, what it wrote is in the pipe already. */
const DRAIN_MS = 300;

export interface Pipe {
  /** For the command to write to. */
  fd: number;
  reader: Socket;
}

/** With `2>&1` or a terminal, one pipe serves for both, and keeps their lines in order. */
export function outputsAreOne(): boolean {
  const [out, error] = [fstatSync(1), fstatSync(2)];
  return out.dev === error.dev && out.ino === error.ino;
}

/** Node's own "pipes" are sockets, on which a script's `> /dev/stderr` fails. Undefined where no real one can be made. */
export function realPipe(): Pipe | undefined {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "intray-"));
    const path = join(folder, "output");
    execFileSync("mkfifo", [path], { stdio: "ignore" });
    const readFd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { fd: openSync(path, "w"), reader: new Socket({ fd: readFd, writable: false }) };
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns a function to call once the command has ended, which resolves when all that it wrote has been read. */
export function passOn(
  from: Readable,
  to: typeof process.stdout | typeof process.stderr,
  onBytes: (bytes: Buffer) => void,
): () => Promise<void> {
  let hasEnded = false;
  const closed = new Promise((resolve) => from.on("close", resolve));
  from.on("data", (bytes: Buffer) => {
    onBytes(bytes);
    if (!to.write(bytes) && !hasEnded) from.pause();
  });
  to.on("drain", () => from.resume());
  // As after `| head`: the command has to learn that nobody reads.
  to.on("error", () => from.destroy());

  return async () => {
    hasEnded = true;
    from.resume();
    // The timer may fire before the pipe has had its turn, and an immediate comes after that turn.
    await Promise.race([
      closed,
      new Promise((done) => setTimeout(() => setImmediate(done), DRAIN_MS).unref()),
    ]);
    if (from.destroyed) return;
    // Something that the command left running holds the pipe, and would die at its next write if nobody read it.
    spawn("cat", { stdio: [from, to.fd, "ignore"] })
      .on("error", () => {})
      .unref();
    from.destroy();
  };
}
