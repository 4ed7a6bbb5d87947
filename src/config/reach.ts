// The frontmatter that says how far a skill's built-in tools may reach.
import { z } from "zod";
import { oneOrMore } from "./fields.ts";

export const BUILTIN_NAMES = [
  "attach",
  "delegate",
  "exec",
  "fetch",
  "read_result",
  "read_skill_file",
  "send_mail",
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
  .regex(/^([^\s/]+|\/.+)$/, "Write a program's name or its full path, with no arguments");

export const REACH = {
  hosts: oneOrMore(host).default([]),
  programs: oneOrMore(program).default([]),
  delegates: oneOrMore(z.string()).default([]),
  recipients: oneOrMore(z.string().toLowerCase()).optional(),
};
