// What must hold before any other module is loaded, since each of these would otherwise end in a stack trace.
import { createRequire } from "node:module";
import { messageOf } from "../lib/errors.ts";
import { packagePath } from "../lib/package.ts";

const OLDEST_NODE = { major: 20, minor: 19 };
const require = createRequire(import.meta.url);

export interface System {
  platform: string;
  node: string;
  /** Where Intray is installed. */
  folder: string;
  /** Throws if SQLite's driver cannot be used. */
  loadDriver(): void;
}

const thisSystem = (): System => ({
  platform: process.platform,
  node: process.versions.node,
  folder: packagePath(),
  loadDriver() {
    // Its native part is loaded only when a database is opened.
    const Database = require("better-sqlite3");
    new Database(":memory:").close();
  },
});

/** Why not even `--help` can run. It needs no library from node_modules, so SQLite's driver is left for the command to check. */
export function obstacleToHelp(): string | undefined {
  return obstacleOn({ ...thisSystem(), loadDriver() {} });
}

/** Why Intray cannot run here, with the cure. */
export function obstacleOn(
  { platform, node, folder, loadDriver }: System = thisSystem(),
): string | undefined {
  if (platform === "win32")
    return "Intray does not run on Windows. Install it in WSL 2, or use Docker: see docs/install.md.";
  const [major = 0, minor = 0] = node.split(".").map(Number);
  if ((major - OLDEST_NODE.major || minor - OLDEST_NODE.minor) < 0)
    return `Intray needs Node ${OLDEST_NODE.major}.${OLDEST_NODE.minor} or later, and this is Node ${node}. Install a newer Node, then install Intray again.`;
  try {
    loadDriver();
    return undefined;
  } catch (error) {
    const said = messageOf(error);
    if (/^Cannot find module 'better-sqlite3'/.test(said))
      return `Intray's dependencies are not installed. Run: cd "${folder}" && npm install`;
    // npm rebuilds a package only from the project that holds it, which for a git URL is above Intray's own folder.
    const project = said.match(/(\/[^\n'"→]*?)\/node_modules\/better-sqlite3\//)?.[1] ?? folder;
    return [
      `SQLite's driver ${faultOfDriver(said, node)}. Your data is not affected. Run:`,
      `  cd "${project}" && npm rebuild better-sqlite3`,
      "If npm says that it blocked the install script, or this message comes again, see docs/install.md.",
    ].join("\n");
  }
}

function faultOfDriver(said: string, node: string): string {
  if (/NODE_MODULE_VERSION|did not self-register/.test(said))
    return `was built for another version of Node, and this is Node ${node}`;
  if (/Could not locate the bindings file/.test(said))
    return "has not been built: its install script did not run";
  return `cannot be loaded on this system (${said.split("\n")[0]})`;
}
