// The commands that talk to the running service.

import type { Home } from "../config/home.ts";
import type { ActionJson, LetterJson, RunJson } from "../http/responses.ts";
import { messageOf } from "../lib/errors.ts";
import { isObject, type JsonObject, tryParseExactly } from "../lib/json.ts";
import { isActionId } from "../store/id-shapes.ts";
import { Refusal } from "../words/refusal.ts";
import { Client } from "./client.ts";
import { actionToText, itemsToText, runToText, tallyToText } from "./describe.ts";
import { heldUpFor } from "./held-up.ts";
import { type OutputOptions, printData } from "./output.ts";
import { warnIfPaused } from "./pausing.ts";
import { printWithTimes } from "./times.ts";

interface Options extends OutputOptions {
  person?: string;
  /** Of a decision: its message is to be kept as guidance. */
  remember?: boolean;
}

const path = (kind: string, id: string, rest = ""): string => `/${kind}/${encodeURIComponent(id)}${rest}`;

export async function link(home: Home, person: string | undefined, options: OutputOptions): Promise<void> {
  const client = new Client(home);
  const signIn = await client.post<{ person: string; path: string }>("/sign-in-links", { person });
  printData({ person: signIn.person, link: client.url + signIn.path }, options, (data) => data.link);
}

export async function run(
  home: Home,
  skill: string,
  words: string,
  options: Options & { wait?: boolean; inputJson?: string },
): Promise<void> {
  const input = readInput(words, options.inputJson);
  const client = new Client(home);
  const { id } = await client.post<{ id: string }>("/runs", { skill, input, person: options.person });
  await warnIfPaused(home, options);
  if (!options.wait) return printData({ id }, options, () => `Started ${skill}, as run ${id}.`);
  const settled = await whenSettled(client, id, ({ status }) => status !== "queued" && status !== "running");
  await printWithTimes(client, settled, options, runToText);
  if (settled.status === "failed" || settled.status === "parked") process.exitCode = 1;
}

export function readInput(words: string, json: string | undefined): unknown {
  const input = json === undefined ? words : tryParseExactly(json);
  if (input === undefined || (words && json))
    throw new Refusal("invalid", `Give the input as words, or as JSON: --input-json '{"order": "A-1"}'`);
  return input;
}

export async function whenSettled(
  client: Client,
  id: string,
  isSettled: (run: RunJson) => boolean,
): Promise<RunJson> {
  for (;;) {
    const current = await client.get<RunJson>(path("runs", id));
    if (isSettled(current)) return current;
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

export async function list(
  home: Home,
  options: Options & { box: string; limit?: string; cursor?: string; search?: string },
): Promise<void> {
  const { box, limit, cursor, person, search: q } = options;
  const query = Object.entries({ box, limit, cursor, person, q }).flatMap(
    ([name, value]): [string, string][] => (value ? [[name, value]] : []),
  );
  const client = new Client(home);
  const heldUp = box === "action" && !cursor && !q ? await heldUpFor(client, person) : "";
  const page = await client.get<{ items: (ActionJson | LetterJson)[]; next: string | null }>(
    `/inbox?${new URLSearchParams(query)}`,
  );
  printData(
    page,
    options,
    ({ items, next }) =>
      itemsToText(box, items) +
      (next ? `\nThere are more: --cursor ${next}` : "") +
      (heldUp && `\n\n${heldUp}`),
  );
}

export async function show(home: Home, id: string, options: OutputOptions): Promise<void> {
  const client = new Client(home);
  if (id.startsWith("a"))
    return printData(await client.get<ActionJson>(path("actions", id)), options, actionToText);
  const runId = id.startsWith("l") ? (await client.get<LetterJson>(path("letters", id))).runId : id;
  await printWithTimes(client, await client.get<RunJson>(path("runs", runId)), options, runToText);
}

export async function read(home: Home, id: string, options: Options): Promise<void> {
  const letter = await new Client(home).post<LetterJson>(path("letters", id, "/read"), {
    person: options.person,
  });
  printData(letter, options, () => `Marked ${id} read.`);
}

export async function decide(home: Home, id: string, decision: JsonObject, options: Options): Promise<void> {
  const action = await new Client(home).post<ActionJson>(path("actions", id, "/decision"), {
    ...decision,
    remember: options.remember,
    person: options.person,
  });
  await warnIfPaused(home, options);
  printData(action, options, () =>
    [
      `Recorded ${action.decision ?? "approve"} for ${id}.`,
      tallyToText(action),
      options.remember && `Remembered for ${action.skill}.`,
      `Follow it with: intray show ${action.runId}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** Further ids come before the reason. One that is refused does not stop the rest. */
export async function reject(home: Home, [first = "", ...words]: string[], options: Options): Promise<void> {
  const reasonAt = words.findIndex((word) => !isActionId(word));
  const moreIds = words.splice(0, reasonAt < 0 ? words.length : reasonAt);
  const decision = { type: "reject", message: words.join(" ") || undefined };
  if (moreIds.length === 0) return decide(home, first, decision, options);
  const refusals: string[] = [];
  for (const id of new Set([first, ...moreIds]))
    await decide(home, id, decision, options).catch((error) => refusals.push(`${id}: ${messageOf(error)}`));
  if (refusals.length > 0) throw new Refusal("invalid", refusals.join("\n"));
}

export async function edit(
  home: Home,
  id: string,
  changes: string[],
  options: Options & { args?: string; message?: string },
): Promise<void> {
  if (changes.length === 0 && options.args === undefined) {
    throw new Refusal("invalid", `Say what to change: intray edit ${id} name=value, or --args with JSON.`);
  }
  const action = await new Client(home).get<ActionJson>(path("actions", id));
  const base = options.args === undefined ? action.args : tryParseExactly(options.args);
  if (!isObject(base)) throw new Refusal("invalid", `--args takes a JSON object, such as '{"amount": 60}'.`);
  const args = { ...base, ...Object.fromEntries(changes.map((change) => readChange(change, action))) };
  await decide(home, id, { type: "edit", args, message: options.message }, options);
}

/** A value is text where the argument is, and JSON otherwise. */
function readChange(change: string, { args, schema }: ActionJson): [string, unknown] {
  const [, name, text] = change.match(/^([^=]+)=(.*)$/s) ?? [];
  if (name === undefined || text === undefined)
    throw new Refusal("invalid", `Expected name=value, but found "${change}".`);
  const properties = { ...(isObject(schema.properties) ? schema.properties : {}) };
  const property = properties[name];
  const isText = typeof args[name] === "string" || (isObject(property) && property.type === "string");
  const value = isText ? text : tryParseExactly(text);
  return [name, value === undefined ? text : value];
}

export async function cancel(home: Home, id: string, options: Options): Promise<void> {
  const cancelled = await new Client(home).post<RunJson>(path("runs", id, "/cancel"), {
    person: options.person,
  });
  printData(cancelled, options, ({ id: runId, status }) =>
    status === "cancelled" ? `Cancelled run ${runId}.` : `Run ${runId} stops at its next safe point.`,
  );
}

export async function retry(home: Home, id: string, options: Options): Promise<void> {
  const retried = await new Client(home).post<RunJson>(path("runs", id, "/retry"), {
    person: options.person,
  });
  await warnIfPaused(home, options);
  printData(retried, options, ({ id: runId }) => `Run ${runId} goes on.`);
}

export async function digest(home: Home, options: Options): Promise<void> {
  const answer = await new Client(home).post<{ sent: boolean }>("/digest", { person: options.person });
  printData(answer, options, ({ sent }) =>
    sent ? "The digest is on its way." : "There is nothing to report, so there is no digest.",
  );
}
