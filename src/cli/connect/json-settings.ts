// Puts Intray's entries into another program's JSON file. Only those entries are printed again.

import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify, type Node, type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import { errorIn, FileError } from "../../config/problems.ts";
import { readTextFile } from "../../config/text-file.ts";
import { type JsonFile, membersOf, readJsonFile } from "../../tools/mcp/json-file.ts";
import { GATEWAY_SERVER, type HookKind, type HookSettings } from "../outside/hook-settings.ts";

/** Claude Code keeps its history of projects beside its servers. */
const MOST_MIB = 64;

const hooksFile = z.object({
  disableAllHooks: z.literal(false, "With this set, no call would ask Intray. Remove it.").optional(),
  hooks: z
    .record(
      z.string(),
      z.array(z.object({ hooks: z.array(z.object({ command: z.unknown().optional() })).default([]) })),
    )
    .default({}),
});

const serversFile = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) });

export function withHooks(path: string, kind: HookKind, settings: HookSettings): string {
  const { text: before, value } = read(path, "hooks", hooksFile);
  // Also one that was written by hand, or for another home: two of them would each ask about every call.
  const ownCommand = new RegExp(String.raw`(\bintray|/dist/src/main\.js)['"]? hook ${kind}\b`);
  const isOwn = ({ command }: { command?: unknown }): boolean => ownCommand.test(String(command));

  let text = before;
  for (const event of new Set([...Object.keys(value.hooks), ...Object.keys(settings.hooks)])) {
    const groups = value.hooks[event] ?? [];
    const isOwnGroup = groups.map(({ hooks }) => hooks.length > 0 && hooks.every(isOwn));
    const [entry] = settings.hooks[event] ?? [];
    // In its old place, since Codex knows the hooks that are trusted by their places.
    const place = entry ? isOwnGroup.indexOf(true) : -1;
    if (entry) text = withValue(text, ["hooks", event, place], entry);
    for (const [at, { hooks }] of [...groups.entries()].reverse()) {
      if (at === place) continue;
      const stale = isOwnGroup[at]
        ? [[at]]
        : hooks.flatMap((hook, index) => (isOwn(hook) ? [[at, "hooks", index]] : []));
      for (const steps of stale.reverse()) text = withValue(text, ["hooks", event, ...steps], undefined);
    }
  }
  return text;
}

export function withServer(path: string, server: object): string {
  return withValue(read(path, "mcpServers", serversFile).text, ["mcpServers", GATEWAY_SERVER], server);
}

/** The line of the first comment or trailing comma. Both agents pass over the whole of a file that has one. */
export function firstLineBeyondJson(text: string): number | undefined {
  const faults: ParseError[] = [];
  parse(text, faults, { disallowComments: true });
  return faults[0] && text.slice(0, faults[0].offset).split("\n").length;
}

function read<Value>(path: string, section: string, shape: z.ZodType<Value>): { text: string; value: Value } {
  const written = readTextFile(path, MOST_MIB) ?? "";
  const file = readJsonFile(path, written);
  if (file) refuseRepeatedKeys(file, file.tree, [], section);
  const text = file ? written : `${written.trim() && `${written.trim()}\n`}{}\n`;
  const { data, error } = shape.safeParse(parse(text));
  if (!error) return { text, value: data };
  throw new FileError(
    error.issues.map((issue) =>
      errorIn(path, null, `${issue.path.join(".") || "The whole file"}: ${issue.message}`),
    ),
  );
}

/** Of two keys with one name, the first would be edited, and the agent reads the last. */
function refuseRepeatedKeys(file: JsonFile, node: Node, path: string[], only?: string): void {
  if (node.type === "array") for (const item of node.children ?? []) refuseRepeatedKeys(file, item, path);
  const seen = new Set<string>();
  for (const { name, key, value } of membersOf(node)) {
    if (only && name !== only) continue;
    const message = `${[...path, name].join(".")} is written twice, and the agent reads only the last. Make the two one.`;
    if (seen.has(name)) throw new FileError([errorIn(file.path, file.lineOf(key), message)]);
    seen.add(name);
    refuseRepeatedKeys(file, value, [...path, name]);
  }
}

/** An index of -1 adds to a list, and `undefined` removes. */
function withValue(text: string, path: JSONPath, value: unknown): string {
  const old = path.reduce((inside, step) => inside?.[step], parse(text));
  if (isDeepStrictEqual(old, value)) return text;
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
