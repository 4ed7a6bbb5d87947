// Finds the servers in one file, under whichever wrapper its author's program uses.
import type { Node } from "jsonc-parser";
import { errorIn, FileError } from "../../config/problems.ts";
import { readEntry, type ServerEntry, type Surroundings } from "./entry.ts";
import { child, type JsonFile, membersOf } from "./json-file.ts";
import { judgeUnknownKey } from "./unknown-keys.ts";

const WRAPPERS = [["mcpServers"], ["servers"], ["mcp_servers"], ["mcp", "servers"]];
const MAX_SERVERS = 200;

/** Throws FileError if the file as a whole cannot be read; a bad entry only carries its problems. */
export function serversIn(file: JsonFile, around: Surroundings, root: Node = file.tree): ServerEntry[] {
  const refusal = (node: Node, message: string): FileError =>
    new FileError([errorIn(file.path, file.lineOf(node), message)]);
  const list = WRAPPERS.map((keys) => child(root, ...keys)).find(Boolean) ?? root;
  if (list.type !== "object")
    throw refusal(list, 'Expected { "mcpServers": { "<name>": { "command": "…" } } }.');

  const members = membersOf(list).filter((member) => !isAside(member));
  if (members.length > MAX_SERVERS) throw refusal(list, `A file may list ${MAX_SERVERS} servers at most.`);
  const beside = neighboursOf(list, root).filter((member) => !isAside(member));
  const lost =
    members.find((member) => members.find(({ name }) => name === member.name) !== member) ??
    beside.find(({ value }) => isEntry(value) || membersOf(value).some((inner) => isEntry(inner.value)));
  if (lost)
    throw refusal(
      lost.key,
      `"${lost.name}" appears twice, or outside mcpServers. Give each server one entry, inside it.`,
    );
  const settings = beside.flatMap((member) =>
    member.name === "mcp"
      ? membersOf(member.value).map((inner) => ({ ...inner, name: `mcp.${inner.name}` }))
      : member,
  );
  for (const { name, key } of settings) {
    const { level, message } = judgeUnknownKey(name, []);
    if (level === "error") throw refusal(key, message);
  }
  return members.map(({ name, value }) => readEntry(name, value, file, around));
}

type Member = ReturnType<typeof membersOf>[number];

/** What stands beside the list, and beside each of its wrappers. */
function neighboursOf(node: Node, root: Node): Member[] {
  const holder = node.parent?.parent;
  if (node === root || !holder) return [];
  return [...membersOf(holder).filter(({ value }) => value !== node), ...neighboursOf(holder, root)];
}

function isAside({ name, value }: Member): boolean {
  return /^(\$schema|inputs|\/\/.*|[_$]comment)$/.test(name) && value.type !== "object";
}

function isEntry(node: Node): boolean {
  return !!(child(node, "command") ?? child(node, "url"));
}
