// The folder in which a process that acts for one person keeps what it writes. Many cache a token under $HOME or beside
// themselves, and the next person's process would take it up.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";

function ownFolders(home: Home): string {
  return join(home.sandbox, "own");
}

export function makeOwnFolder(home: Home): string {
  mkdirSync(ownFolders(home), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(ownFolders(home), "home-"));
}

/** Those that a crash has left behind. Only for a service that holds the home, and has started no server yet. */
export function removeOwnFolders(home: Home): void {
  rmSync(ownFolders(home), { recursive: true, force: true });
}

/** `folder` is where the process sees it. Packages stay where they are, or `npx` and `uvx` would fetch them at each start. */
export function variablesFor(folder: string): Record<string, string> {
  return {
    HOME: folder,
    TMPDIR: folder,
    npm_config_cache: join(homedir(), ".npm"),
    npm_config_userconfig: join(homedir(), ".npmrc"),
    UV_CACHE_DIR: join(homedir(), ".cache", "uv"),
    UV_PYTHON_INSTALL_DIR: join(homedir(), ".local", "share", "uv", "python"),
  };
}
