import { HOOK_KINDS, type HookKind } from "../outside/hook-settings.ts";

export const KINDS = ["shell", ...HOOK_KINDS, "mcp"] as const;
export type Kind = (typeof KINDS)[number];

export function isCodingAgent(kind: Kind): kind is HookKind {
  return HOOK_KINDS.some((agent) => agent === kind);
}
