import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Home } from "../config/home.ts";
import { FileError, isError } from "../config/problems.ts";
import { type Clock, MINUTE, systemClock, withDeadline } from "../lib/clock.ts";
import { codeOf } from "../lib/errors.ts";
import { endFaultsOfServer } from "../lifecycle/lasting-faults.ts";
import type { ApprovedEntry } from "../tools/mcp/approvals.ts";
import { type Remote, shellWord } from "../tools/mcp/launch.ts";
import { forgetLogin, saveLogin, scopesToKeep } from "../tools/mcp/logins.ts";
import { beginSignIn, causeOf, finishSignIn, type Grant } from "../tools/mcp/oauth.ts";
import { queryOf, redirectUrlFor } from "../tools/mcp/redirects.ts";
import { Refusal } from "../words/refusal.ts";
import { openExisting } from "./database.ts";
import { change, named, readServers } from "./mcp.ts";
import { print } from "./output.ts";

const TIMEOUT_MS = 10 * MINUTE;

interface Terminal {
  input: Readable;
  print(text: string): void;
  clock: Clock;
}

export async function login(
  home: Home,
  name: string,
  terminal: Terminal = { input: process.stdin, print, clock: systemClock },
): Promise<void> {
  const { servers, secrets } = await readServers(home);
  const remote = remoteOf(named(servers, name));
  const store = await openExisting(home);
  const scopes = store ? await scopesToKeep(store.db, name, remote).finally(() => store.close()) : [];
  const grant = await signIn(remote, scopes, terminal).catch((error) => {
    throw new Refusal("unavailable", `Could not sign in to ${name}: ${causeOf(error, secrets)}.`);
  });
  await change(home, async (tx, { isOlder }) => {
    await saveLogin(tx, name, remote, grant, terminal.clock.now());
    if (!isOlder) await endFaultsOfServer(tx, name);
  });
  terminal.print(`Signed in to ${name}.`);
}

/** Needs no entry, so that a login can be forgotten after its server has been removed. */
export async function logout(home: Home, name: string): Promise<void> {
  await change(home, async (tx) => {
    if (!(await forgetLogin(tx, name))) throw new Refusal("not_found", `There is no login for "${name}".`);
  });
  print(`Signed out of ${name}.`);
}

function remoteOf({ name, launch, problems, approved }: ApprovedEntry): Remote {
  if (!launch) throw new FileError(problems.some(isError) ? problems.filter(isError) : problems);
  if (launch.perPerson)
    throw new Refusal(
      "invalid",
      `${name} has no shared login: each person uses their own account. They write "login ${name}" to Intray in chat, or press Sign in under Settings on the page.`,
    );
  if (!("url" in launch))
    throw new Refusal("invalid", `${name} is a local program, and has no login. Give it its key in env.`);
  if (launch.headers.authorization)
    throw new Refusal("invalid", `${name} has an Authorization header. To sign in with OAuth, remove it.`);
  if (!approved)
    throw new Refusal(
      "invalid",
      `${name} is not contacted until it is approved: intray mcp approve ${shellWord(name)}`,
    );
  return launch;
}

async function signIn(remote: Remote, scopes: string[], terminal: Terminal): Promise<Grant> {
  const { callbackPort } = remote.oauth;
  const listener = createServer().listen(callbackPort ?? 0, "127.0.0.1");
  await once(listener, "listening").catch((error) => {
    throw codeOf(error) === "EADDRINUSE"
      ? new Error(`port ${callbackPort}, its oauth.callbackPort, is in use`)
      : error;
  });
  try {
    const redirectUrl = redirectUrlFor(
      remote,
      `http://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    );
    const begun = await beginSignIn(remote, scopes, redirectUrl, terminal.clock);
    terminal.print(
      `Open this in a browser, and sign in:\n\n${begun.url}\n\nOn another machine, the browser ends at a page that does not load. Paste that page's address here.`,
    );
    return await finishSignIn(begun, await redirectWith(begun.state, listener, terminal), terminal.clock);
  } finally {
    listener.close();
    listener.closeAllConnections();
  }
}

/** The redirect's query, from the browser or from the keyboard, whichever is first. */
function redirectWith(
  state: string,
  listener: Server,
  { input, print, clock }: Terminal,
): Promise<URLSearchParams> {
  const lines = createInterface({ input });
  const arrival = (signal: AbortSignal): Promise<URLSearchParams> =>
    new Promise((resolve, reject) => {
      const accept = (address = ""): boolean => {
        const query = queryOf(address);
        if (query.get("state") === state) resolve(query);
        return query.get("state") === state;
      };
      listener.on("request", ({ url }, response) => {
        const isOurs = accept(url);
        response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain" });
        response.end(isOurs ? "You can close this page, and go back to the terminal." : "Not found.");
      });
      lines.on("line", (line) => {
        if (line.trim() && !accept(line))
          print("That address is not from this sign-in. Paste all of it, with its code and state.");
      });
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  return withDeadline(clock, TIMEOUT_MS, new Error("nobody signed in within 10 minutes"), arrival).finally(
    () => lines.close(),
  );
}
