import type { Adapter } from "../cards/adapter.ts";
import type { Person } from "../config/config.ts";

export type Platform = "slack" | "local";
export type Adapters = { local: Adapter } & Partial<Record<Platform, Adapter>>;

export interface Route {
  platform: Platform;
  adapter: Adapter;
  address: string;
}

/** Where a person's messages go: their chat if it is set up, and otherwise the local page. */
export function routeTo(person: Person, { slack, local }: Adapters): Route {
  if (person.slack && slack) return { platform: "slack", adapter: slack, address: person.slack };
  return { platform: "local", adapter: local, address: person.id };
}

export function personAt(people: Person[], platform: Platform, address: string): Person | undefined {
  return people.find((person) => (platform === "slack" ? person.slack : person.id) === address);
}
