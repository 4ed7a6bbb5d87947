// The commands for calls that wait for someone other than their run's owner.

import type { Home } from "../config/home.ts";
import type { ActionJson, HeldUpJson, NudgedJson } from "../http/responses.ts";
import { isActionId } from "../store/id-shapes.ts";
import { phrases } from "../words/en/phrases.ts";
import { Client } from "./client.ts";
import { heldUpToText } from "./describe.ts";
import { type OutputOptions, printData } from "./output.ts";
import { withTimes } from "./times.ts";

interface Options extends OutputOptions {
  person?: string;
}

export async function nudge(home: Home, id: string, options: Options): Promise<void> {
  const path = `/${isActionId(id) ? "actions" : "runs"}/${encodeURIComponent(id)}/nudge`;
  const answer = await new Client(home).post<{ items: NudgedJson[] }>(path, { person: options.person });
  printData(answer, options, ({ items }) => items.map(({ message }) => message).join("\n"));
}

export async function withdraw(home: Home, id: string, options: Options): Promise<void> {
  const path = `/actions/${encodeURIComponent(id)}/withdraw`;
  const action = await new Client(home).post<ActionJson>(path, { person: options.person });
  printData(action, options, () => phrases.withdrewCall(id));
}

/** For the foot of a person's inbox. Empty if nothing of theirs is held up. */
export async function heldUpFor(client: Client, person: string | undefined): Promise<string> {
  const query = new URLSearchParams(person ? { person } : {});
  const { items } = await client.get<{ items: HeldUpJson[] }>(`/held-up?${query}`);
  return withTimes(client, person, (when) => heldUpToText(items, when));
}
