// Records in the audit log each change of the rules, of people, groups, rotas and clients, and of skills.
//
// The store keeps each setting as the log last knew it. So a change that was made while Intray was stopped is found at
// the next start, and of several replicas only the first to see a change records it.

import type { Config } from "../config/config.ts";
import { giveWay, inSlices } from "../lib/slices.ts";
import { changesBetween, describeFieldChange, type FieldChange } from "../policy/setting-changes.ts";
import type { Tx } from "../store/store.ts";
import { type AuditedSettingRow, fromJson, toJson } from "../store/tables/index.ts";
import { audit } from "./audit.ts";
import { type Setting, settingsOfFile } from "./audited-settings.ts";

/** The `args` of a `change` entry. */
export type Change = Pick<Setting, "kind" | "name"> & {
  change: "added" | "changed" | "removed";
  fields: Record<string, FieldChange>;
};

type Known = Pick<Setting, "kind" | "name" | "digest">;

const KINDS: Record<"file" | "skills", Setting["kind"][]> = {
  file: ["rules", "person", "group", "rota", "client"],
  skills: ["skill"],
};

/** `before` is the file that this process had in force until now, if it had one. */
export async function auditChangesOfFile(tx: Tx, file: Config, before: Config | undefined): Promise<void> {
  const seenBefore = before && (await inSlices(settingsOfFile(before)));
  await auditChanges(tx, "file", await inSlices(settingsOfFile(file)), seenBefore);
}

/**
 * `seenBefore` is what this process found when it last looked. Only what differs from that can be a change: otherwise
 * a replica whose files lag behind would record the undoing of what another has just recorded.
 */
export async function auditChanges(
  tx: Tx,
  source: keyof typeof KINDS,
  settings: Setting[],
  seenBefore: Setting[] | undefined,
): Promise<void> {
  const rows = await tx.db
    .selectFrom("auditedSettings")
    .selectAll()
    .where("kind", "in", KINDS[source])
    .execute();
  const [stored, present] = [byKey(rows), byKey(settings)];
  const seenToChange = seenBefore && keysThatDiffer(seenBefore, settings);
  const isFirstLook = !seenBefore && (await noteFirstLook(tx, source));
  for (const key of keysThatDiffer(rows, settings)) {
    if (seenToChange && !seenToChange.has(key)) continue;
    await giveWay();
    const [before, setting] = [stored.get(key), present.get(key)];
    const after = setting && { ...setting, fields: tx.secrets.maskJson(toJson(setting.fields)) };
    if (before) {
      const { kind, name } = before;
      await tx.db
        .deleteFrom("auditedSettings")
        .where((eb) => eb.and({ kind, name }))
        .execute();
    }
    if (after) await tx.db.insertInto("auditedSettings").values(after).execute();
    const subject = after ?? before;
    if (subject && !isFirstLook) await record(tx, subject, before, after);
  }
}

export function keysThatDiffer(before: Known[], after: Known[]): Set<string> {
  const [was, is] = [byKey(before), byKey(after)];
  return new Set([...is.keys(), ...was.keys()].filter((key) => was.get(key)?.digest !== is.get(key)?.digest));
}

function byKey<Item extends Known>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [`${item.kind} ${item.name}`, item]));
}

/** True only once for a database. What a home has then is the starting point, and no change. */
async function noteFirstLook({ db }: Tx, source: string): Promise<boolean> {
  const added = await db
    .insertInto("counters")
    .values({ name: `audited ${source}`, value: 1 })
    .onConflict((row) => row.doNothing())
    .returning("name")
    .execute();
  return added.length > 0;
}

function record(
  tx: Tx,
  { kind, name }: Known,
  before: AuditedSettingRow | undefined,
  after: AuditedSettingRow | undefined,
): Promise<void> {
  const change = before ? (after ? "changed" : "removed") : "added";
  const differences = changesBetween(
    before ? fromJson(before.fields) : {},
    after ? fromJson(after.fields) : {},
  );
  // That a newcomer is no admin, or a new skill not in shadow mode, goes without saying.
  const fields = Object.fromEntries(
    Object.entries(differences).filter(
      ([, field]) =>
        !(typeof field === "object" && "to" in field && !field.from && !field.to && field.to !== 0),
    ),
  );
  const subject = kind === "rules" ? "The rules were" : `The ${kind} ${name} was`;
  const lines = Object.entries(fields).map((field) => describeFieldChange(...field));
  return audit(tx, "change", {
    skill: kind === "skill" || kind === "client" ? name : null,
    args: toJson({ kind, name, change, fields } satisfies Change),
    detail: `${subject} ${change}. ${lines.join("; ")}`.trim(),
  });
}
