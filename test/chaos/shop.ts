// What the shop has written down, read as it grows.
import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { makeShop } from "../support/home.ts";

/** Long enough for a random kill to land in a call now and then. */
const CALL_MS = 25;

/** Names an effect, whatever an edit has done to it. A read has no name. */
export function effectKey(tool, args) {
  if (tool.endsWith("refund")) return `refund ${args.order}`;
  return tool.endsWith("label") ? `label ${args.name}` : undefined;
}

export function watchShop(home) {
  const { entry } = makeShop(home);
  const file = (name) => join(home.parent, "shop", name);
  writeFileSync(file("slow"), String(CALL_MS));
  const [newCalls, newAnswers] = [follow(file("calls")), follow(file("answers"))];
  const effects = new Map();
  let unanswered = [];

  function catchUp() {
    // Answers first, so that each one's call is known.
    const answers = newAnswers();
    for (const line of newCalls()) {
      const call = { ...line, key: effectKey(line.name, line.args) };
      if (call.key) effects.set(call.key, [...(effects.get(call.key) ?? []), call]);
      unanswered.push(call);
    }
    for (const { server, name, args } of answers) {
      const key = effectKey(name, args);
      const index = unanswered.findIndex((call) => call.server === server && call.key === key);
      if (index >= 0) unanswered.splice(index, 1);
      const arrival = effects.get(key)?.find((call) => call.server === server && !call.isAnswered);
      if (arrival) arrival.isAnswered = true;
    }
  }

  return {
    entry,
    /** Every arrival of each effect, by its key, with whether it `isAnswered`. */
    effects() {
      catchUp();
      return effects;
    },
    /** The calls from these processes that have arrived and not been answered. */
    inFlight(pids) {
      catchUp();
      unanswered = unanswered.filter(({ client, server }) => isAlive(client) && isAlive(server));
      return unanswered.filter(({ client }) => pids.includes(client));
    },
    /** Returns its undo. */
    holdEffects() {
      writeFileSync(file("hold-effects"), "");
      return () => rmSync(file("hold-effects"));
    },
    /** Kills the server that has a call in flight. */
    killDuring({ server }) {
      if (isAlive(server)) process.kill(server, "SIGKILL");
      unanswered = unanswered.filter((call) => call.server !== server);
    },
  };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Returns a function that gives the lines added since it was last called. */
function follow(path) {
  const descriptor = openSync(path, "a+");
  onTestFinished(() => closeSync(descriptor));
  const buffer = Buffer.alloc(65_536);
  let [position, rest] = [0, ""];
  return () => {
    for (;;) {
      const length = readSync(descriptor, buffer, 0, buffer.length, position);
      if (length === 0) break;
      position += length;
      rest += buffer.toString("utf8", 0, length);
    }
    const lines = rest.split("\n");
    rest = lines.pop();
    return lines.map((line) => JSON.parse(line));
  };
}
