// Read from the store at each scrape, so that a restart resets nothing.

import type { Gauge, Registry } from "prom-client";
import { PUBLIC_KIND } from "../inbox/actions.ts";
import { PART_KINDS, type Part } from "../inbox/health.ts";
import { TOTAL } from "../inbox/views.ts";
import { outstandingMessages } from "../store/outbox.ts";
import type { HttpDeps } from "./deps.ts";

type Sample = { total: number } & Record<string, string | number>;

/** Each scrape has a registry of its own, so that all its gauges show one report. */
export async function scrapeMetrics({ store: { db }, health }: HttpDeps): Promise<Registry> {
  // Loaded here, since it is a hundred files and many installations are never scraped.
  const { Gauge, Registry } = await import("prom-client");
  const { isWell, parts } = await health.read();
  const registry = new Registry();
  const gauge = (
    name: string,
    help: string,
    labelNames: string[],
    read: () => Sample[] | Promise<Sample[]>,
  ): void => {
    const metric: Gauge = new Gauge({
      name: `intray_${name}`,
      help,
      labelNames,
      registers: [registry],
      async collect() {
        const samples = await read();
        for (const { total, ...labels } of samples) metric.set(labels, total);
      },
    });
  };

  const upOf = (kind: Part["kind"]): Sample[] =>
    parts
      .filter((part) => part.kind === kind)
      .map(({ name, fault }) => ({ [kind]: name, total: Number(!fault) }));

  gauge("well", "1 while work can arrive, be stored, run and be told.", [], () => [
    { total: Number(isWell) },
  ]);
  // By kind alone, since this route needs no token, and a part may be named after a person.
  gauge("parts_unwell", "Parts that have a fault.", ["kind"], () =>
    PART_KINDS.map((kind) => ({
      kind,
      total: parts.filter((part) => part.kind === kind && part.fault).length,
    })),
  );
  gauge("platform_up", "1 while a platform is connected.", ["platform"], () => [
    ...upOf("platform"),
    { platform: "local", total: 1 },
  ]);
  gauge("server_up", "1 while an MCP server offers its tools.", ["server"], () => upOf("server"));
  // The rest are read from the store, which could take the whole scrape down with it.
  if (parts.some(({ kind, fault }) => kind === "store" && fault)) return registry;

  gauge("runs", "Stored runs, other than trials.", ["status"], () =>
    db.selectFrom("runs").select(["status", TOTAL]).where("trial", "is", null).groupBy("status").execute(),
  );
  gauge("actions_waiting", "Actions that wait for a person.", ["kind", "risk"], () =>
    db
      .selectFrom("actions")
      .select([PUBLIC_KIND.as("kind"), "risk", TOTAL])
      .where("status", "=", "waiting")
      .groupBy([PUBLIC_KIND, "risk"])
      .execute(),
  );
  gauge("letters_unread", "Unread letters.", [], () =>
    db.selectFrom("letters").select(TOTAL).where("readAt", "is", null).execute(),
  );
  gauge("messages_sent", "Messages that a platform accepted.", ["kind"], () =>
    db
      .selectFrom("messages")
      .select(["kind", TOTAL])
      .where("sentAt", "is not", null)
      .where("state", "=", "sent")
      .groupBy("kind")
      .execute(),
  );
  gauge("outbox_messages", "Messages still to be posted or updated.", [], () =>
    outstandingMessages(db).select(TOTAL).execute(),
  );
  return registry;
}
