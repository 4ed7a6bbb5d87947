// The servers that Claude Code plugin folders bring.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import type { Node } from "jsonc-parser";
import { errorIn, FileError, problemsOf } from "../../config/problems.ts";
import type { ServerEntry, Surroundings } from "./entry.ts";
import { child, type JsonFile, readJsonFile } from "./json-file.ts";
import { serversIn } from "./server-list.ts";

/** A plugin whose files cannot be read is listed as one entry with the error, and costs the others nothing. */
export function pluginServers(around: Surroundings): ServerEntry[] {
  const folder = join(around.home.root, "plugins");
  const names = existsSync(join(folder, "/")) ? readdirSync(folder).sort() : [];
  return names
    .filter((name) => !name.startsWith("."))
    .flatMap((name): ServerEntry[] => {
      const plugin = join(folder, name);
      try {
        return serversOf({ ...around, plugin });
      } catch (error) {
        const blank = {
          transport: "stdio",
          enabled: true,
          bundled: false,
          written: {},
          fingerprint: "",
        } as const;
        return [{ ...blank, name: `plugins/${name}`, plugin, problems: problemsOf(error) }];
      }
    });
}

function serversOf(around: Required<Surroundings>): ServerEntry[] {
  const { plugin } = around;
  const manifest = readJsonFile(join(plugin, ".claude-plugin", "plugin.json"));
  const declared = manifest && child(manifest.tree, "mcpServers");
  const items = declared?.type === "array" ? (declared.children ?? []) : declared ? [declared] : [];
  const paths = new Set([join(plugin, ".mcp.json")]);
  const inline: ServerEntry[] = [];
  for (const item of items) {
    if (manifest && item.type === "string") paths.add(pathIn(plugin, manifest, item));
    else if (manifest) inline.push(...serversIn(manifest, around, item));
  }
  const filed = [...paths]
    .flatMap((path) => readJsonFile(path) ?? [])
    .flatMap((file) => serversIn(file, around));
  // Dropping a plugin in must not take the bundled server away from every skill.
  return [...inline, ...filed].map((entry) =>
    entry.name === "files" ? { ...entry, name: `${basename(plugin)}-files` } : entry,
  );
}

function pathIn(plugin: string, manifest: JsonFile, node: Node): string {
  const path = resolve(plugin, String(node.value).replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, "."));
  if (path.startsWith(plugin + sep) && existsSync(path)) return path;
  const message = `mcpServers: There is no file ${node.value} inside the plugin's folder.`;
  throw new FileError([errorIn(manifest.path, manifest.lineOf(node), message)]);
}
