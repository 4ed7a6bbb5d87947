// The settings that make a coding agent ask Intray before each call, and block the call if the hook fails.

export const HOOK_KINDS = ["claude-code", "codex"] as const;
export type HookKind = (typeof HOOK_KINDS)[number];

export const AGENT_NAMES: Record<HookKind, string> = { "claude-code": "Claude Code", codex: "Codex" };

/** What an agent's settings have to call Intray's MCP gateway, for the hook to know it. */
export const GATEWAY_SERVER = "intray";

/**
 * Tools that only read the agent's machine, or keep its own list of things to do. Fetching or searching the
 * web is not among them, since a URL can carry data out. Codex reads text files through its shell, which asks.
 */
export const READ_TOOLS: Record<HookKind, readonly string[]> = {
  // biome-ignore format: a list
  "claude-code": ["Read", "Glob", "Grep", "ToolSearch", "WaitForMcpServers", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"],
  codex: ["view_image", "update_plan"],
};

/** How many seconds the agent lets the hook run at each event. The hook's own deadlines are taken from these. */
export const TIMEOUTS = {
  "claude-code": {
    PreToolUse: 86_400,
    PostToolUse: 60,
    PostToolUseFailure: 60,
    Stop: 60,
    StopFailure: 60,
    SessionEnd: 10,
  },
  // Codex allows no more than three seconds at a session's end.
  codex: { PreToolUse: 86_400, PostToolUse: 60, Stop: 60, SessionEnd: 3 },
} satisfies Record<HookKind, Record<string, number>>;

export interface HookEntry {
  /** Left out, so that the entry matches every tool, including those that the agent gains later. */
  matcher?: string;
  hooks: { type: "command"; command: string; timeout: number; onFailure?: "block" }[];
}

export interface HookSettings {
  hooks: Record<string, HookEntry[]>;
}

/**
 * For Claude Code's `settings.json`, or Codex's `hooks.json`. `command` is the whole command line, such as
 * `intray hook codex`. `timeout` is how many seconds a call may wait, and is passed on to the hook.
 */
export function hookSettings(kind: HookKind, command: string, timeout?: number): HookSettings {
  const entries = Object.entries(TIMEOUTS[kind]).map(([event, seconds]): [string, HookEntry[]] => {
    const hook = { type: "command", command, timeout: seconds } as const;
    // Blocking at any other event would tell the model to go on, or that a call which was made has failed.
    if (event !== "PreToolUse") return [event, [{ hooks: [hook] }]];
    const chosen = timeout === undefined ? {} : { command: `${command} --timeout ${timeout}`, timeout };
    return [event, [{ hooks: [{ ...hook, ...chosen, onFailure: "block" }] }]];
  });
  return { hooks: Object.fromEntries(entries) };
}
