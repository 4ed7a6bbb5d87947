// The edit forms of Intray's own tools. Their schemas speak English to a model, so nothing in them is shown.

import { toCommandLine } from "../../lib/command-line.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { isAddress } from "../../lib/mail-address.ts";
import { BUILTIN_REF, speaksForOwner } from "../../tools/builtin-refs.ts";
import type { Words } from "../../words/phrase.ts";
import { ownTitles } from "../layout/argument-titles.ts";
import { AGENT_SHELL_REF, commandIn } from "../layout/command-line.ts";
import { visible } from "../layout/values.ts";
import type { Editor } from "./argument-fields.ts";
import { type Context, fixedEditor, type Group, type Input, type Place, single } from "./inputs.ts";
import { groupFor, objectGroup } from "./nested-fields.ts";
import { editable, proposalSchema } from "./proposal-fields.ts";
import { readCommand } from "./typed-command.ts";

/** The schema, with titles and hints for the reader. */
export function forReader(tool: string, schema: JsonObject, words: Words): JsonObject {
  if (speaksForOwner(tool)) return proposalSchema(schema, words);
  const titles = ownTitles(words);
  const hints: Record<string, string> = words.form.ownHints;
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {}).map(
    ([name, property]) => [name, { ...Object(property), title: titles[name], description: hints[name] }],
  );
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** Undefined for a tool whose form follows from its schema. */
export function ownGroup(tool: string, call: Place, context: Context): Group | undefined {
  if (tool === BUILTIN_REF.sendMail)
    return objectGroup(call, context, (members) => mailGroups(members, context));
  if (speaksForOwner(tool))
    return objectGroup(call, context, (members) =>
      members.map((member) => {
        const place = editable(member, members);
        return place ? groupFor(place, context) : kept(member);
      }),
    );
  return tool === AGENT_SHELL_REF ? undefined : commandGroup(tool, call, context);
}

function kept({ value }: Place): Group {
  return { inputs: [], read: () => value };
}

function mailGroups(members: Place[], context: Context): Group[] {
  const { words } = context;
  const isReply = members.some(({ name, value }) => name === "reply" && value === true);
  return members.map((member) => {
    const { name, value } = member;
    if (name === "body") return groupFor(member, context);
    if (name === "reply" || (isReply && value === undefined)) return kept(member);
    const place = { ...member, isRequired: isReply || name !== "cc" };
    if (isReply)
      return single(
        place,
        { ...fixedEditor(value), help: name === "subject" ? words.form.replyIsAddressed : undefined },
        context,
      );
    return name === "subject"
      ? groupFor(place, context)
      : single(place, addressEditor(value, place.isRequired, words), context);
  });
}

function addressEditor(value: unknown, isRequired: boolean, words: Words): Editor {
  return {
    control: { kind: "list", value: [value ?? []].flat().join("\n") },
    read(entered) {
      const addresses = entered.split(/[\s,;，；、]+/).filter(Boolean);
      const wrong = addresses.find((address) => !isAddress(address));
      if (wrong !== undefined) return { error: words.form.notAnAddress(wrong.slice(0, 60)) };
      return isRequired && addresses.length === 0
        ? { error: words.phrases.required() }
        : { value: addresses };
    },
  };
}

/** The program and its arguments are one line, as on the card. */
function commandGroup(tool: string, call: Place, context: Context): Group | undefined {
  const { words, secrets } = context;
  const args = isObject(call.value) ? call.value : {};
  const line = commandIn(tool, args)?.line;
  const isExec = tool === BUILTIN_REF.exec;
  const value = isExec ? [args.program, args.args ?? []].flat() : [line];
  // An input would not give back a carriage return, and a secret would fix the whole line.
  if (
    !line ||
    visible(line) !== line ||
    line.includes("\r") ||
    value.some((word) => secrets.mask(`${word}`) !== word)
  )
    return undefined;
  const command: Input = {
    name: "command line",
    label: words.form.command.label,
    hint: words.form.command.hint,
    required: true,
    value,
    editor: {
      control: { kind: "text", value: line, multiline: true },
      read: (entered) => readCommand(entered, line, words),
    },
  };
  const inLine = isExec ? ["program", "args"] : ["command"];
  const rest = objectGroup(call, context, (members) =>
    members.map((member) => (inLine.includes(`${member.name}`) ? kept(member) : groupFor(member, context))),
  );
  return {
    inputs: [command, ...rest.inputs],
    read(sheet, path) {
      const typed = [sheet.valueOf(command, [isExec ? "args" : "command"])].flat();
      // A line is written out afresh, so that spare quotes or spaces cannot take it past a rule.
      const edit = isExec ? { program: typed[0], args: typed.slice(1) } : { command: toCommandLine(typed) };
      return { ...Object(rest.read(sheet, path)), ...(sheet.isChanged(command) && edit) };
    },
  };
}
