// Keeps secrets out of the tools that a model is offered, and their masks out of the calls that it makes.
import { oncePer } from "../lib/collections.ts";
import type { JsonObject } from "../lib/json.ts";
import { MASK, type Secrets } from "../lib/secrets.ts";
import { ASK } from "./builtins/ask.ts";
import { READ_RESULT } from "./builtins/read-result.ts";
import type { Tool } from "./tool.ts";
import { WORKTREE_TOOLS } from "./worktree/index.ts";

/**
 * A model that copies a mask into a call would have the tool store it in place of the real value. Putting the value
 * back is no cure: any text that the model reads could then have a secret sent anywhere. So the call is handed back.
 */
export function maskFaultIn({ ref }: Tool, args: JsonObject): string | undefined {
  // What these are given stays with Intray, or is reviewed as a diff.
  const staysHere = [ASK, READ_RESULT, ...WORKTREE_TOOLS].some((own) => own.ref === ref);
  if (staysHere || !JSON.stringify(args).includes(MASK)) return undefined;
  return `${MASK} stands for a value that is hidden from you, and cannot be sent to a tool. In a message, say in words that a value was left out. If the call needs the value, do not make it, and say so in your letter.`;
}

const FREE_TEXT = new Set(["description", "title", "default", "example", "examples", "const", "enum"]);

/** A tool is masked once, unless more secrets have become known. */
const maskedTools = oncePer((_: Secrets) => new WeakMap<Tool, { known: number; tool: Tool }>());

/** A server may describe its tools with what it was given, such as the address of its database. */
export function maskTool(tool: Tool, secrets: Secrets): Tool {
  const known = secrets.values.size;
  const before = maskedTools(secrets).get(tool);
  if (before?.known === known) return before.tool;
  const masked = withoutSecrets(tool, secrets);
  maskedTools(secrets).set(tool, { known, tool: masked });
  return masked;
}

function withoutSecrets(tool: Tool, secrets: Secrets): Tool {
  const json = JSON.stringify({ description: tool.description, schema: tool.schema });
  if (secrets.mask(json) === json) return tool;
  return {
    ...tool,
    ...JSON.parse(json, (key, value) => (FREE_TEXT.has(key) ? secrets.maskStrings(value) : value)),
  };
}
