// The built `intray hook`, given events in the shapes that Claude Code 2.1 and Codex 0.177 send.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { CLIENT_TOKEN } from "./clients.ts";
import { LOOPBACK_GUARD } from "./home.ts";
import { MAIN } from "./process.ts";

const COMMON = {
  session_id: "c74448a2-ef70-4a4d-a81e-4eab7a9ba026",
  cwd: "/srv/shop",
  permission_mode: "default",
};
const OF_KIND = {
  "claude-code": { transcript_path: "/home/ann/.claude/projects/shop/c74448a2.jsonl", prompt_id: "prompt-1" },
  codex: { transcript_path: null, turn_id: "turn-1", model: "gpt" },
};

/** One session of an agent that is the client of `intray`. */
export function hookedAgent(kind, intray, env = {}) {
  const url = intray.service().url;
  let calls = 0;

  /** `input` is an event's own fields, or the very text to send. The promise has the process as `child`. */
  function send(input, { flags = [], env: changes } = {}) {
    const child = spawn(process.execPath, [MAIN, "hook", kind, ...flags], {
      env: {
        INTRAY_URL: url,
        INTRAY_CLIENT_TOKEN: CLIENT_TOKEN,
        TMPDIR: intray.home.parent,
        NODE_OPTIONS: LOOPBACK_GUARD,
        ...env,
        ...changes,
      },
    });
    onTestFinished(() => child.kill("SIGKILL"));
    child.stdin.end(
      typeof input === "string" ? input : JSON.stringify({ ...COMMON, ...OF_KIND[kind], ...input }),
    );
    const ended = Promise.all([once(child, "exit"), text(child.stdout).catch(() => ""), text(child.stderr)]);
    const result = ended.then(([[code], stdout, stderr]) => ({
      code,
      stderr,
      answer: stdout.trim() ? JSON.parse(stdout).hookSpecificOutput : undefined,
    }));
    return Object.assign(result, { child });
  }

  return {
    send,
    call(tool_name, tool_input, fields) {
      const call = { tool_name, tool_input, tool_use_id: `toolu_${++calls}`, ...fields };
      return {
        id: call.tool_use_id,
        before: (options) => send({ hook_event_name: "PreToolUse", ...call }, options),
        after: (tool_response, changes) =>
          send({ hook_event_name: "PostToolUse", ...call, tool_response, ...changes }),
        fail: (error) => send({ hook_event_name: "PostToolUseFailure", ...call, error, is_interrupt: false }),
      };
    },
    stop: (last_assistant_message, options) =>
      send({ hook_event_name: "Stop", stop_hook_active: false, last_assistant_message }, options),
    end: (reason = "other") => send({ hook_event_name: "SessionEnd", reason }),
  };
}
