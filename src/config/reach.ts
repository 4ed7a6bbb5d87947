// The frontmatter that says how far a skill's built-in tools may reach.
import { z } from "zod";
import { orInShort } from "./fields.ts";

export const BUILTIN_NAMES = [
  "add_reminder",
  "add_schedule",
  "attach",
  "change_schedule",
  "change_settings",
  "delegate",
  "exec",
  "fetch",
  "list_folder",
  "list_runs",
  "list_schedules",
  "list_skills",
  "pause_schedule",
  "read_chat",
  "read_result",
  "read_run",
  "read_settings",
  "read_skill_file",
  "read_table",
  "recall",
  "remember",
  "remove_schedule",
  "resume_schedule",
  "search_api",
  "send_mail",
  "start_skill",
  "worktree_coder",
  "worktree_edit",
  "worktree_hand_in",
  "worktree_publish",
  "worktree_read",
  "worktree_restore",
  "worktree_search",
  "worktree_start",
  "worktree_test",
  "worktree_widen",
  "worktree_write",
] as const;

const host = z
  .string()
  .toLowerCase()
  .regex(
    /^((\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/,
    "Write a host such as example.com, *.example.com or 10.0.0.5:8080, with no scheme or path",
  );

const program = z
  .string()
  .regex(
    /^([^\s，、]+|\/.+)$/,
    "Write a program's name, its full path or a script's path in the skill's folder, with no arguments, and plain commas between them",
  )
  .refine(
    (path) => path.startsWith("/") || !/^~|(^|\/)\.\.(\/|$)/.test(path),
    "A script has to be inside the skill's folder, such as scripts/compare.mjs. For any other program, write its full path",
  );

/** As `tools` may be written: a list, or one line with commas. */
function listOf<Item extends z.ZodType>(item: Item) {
  return orInShort(
    ["string"],
    (value) => (typeof value === "string" ? value.split(/\s*,\s*/) : value),
    z.array(item),
  );
}

export const REACH = {
  hosts: listOf(host).default([]),
  programs: listOf(program).default([]),
  delegates: listOf(z.string()).default([]),
  recipients: listOf(z.string().toLowerCase()).optional(),
};
