export type Command =
  | { name: "pick" | "inbox" | "digest" | "skills" | "help" }
  | { name: "approve" | "cancel"; id: string }
  | { name: "reject"; id: string; reason: string }
  /** Not `explicit`: the first word is no command, and so is taken for a skill. */
  | { name: "run"; skill: string; input: string; explicit: boolean }
  | { name: "mistake"; message: string };

// Kept for later versions, so that a skill cannot take one of these names and then lose it.
const RESERVED = ["schedule", "status", "stats", "trust", "settings"];

/** Reads what a person typed. A command outranks a skill of the same name; an input is left as it was typed. */
export function parseCommand(text: string): Command {
  const [first, rest] = splitWord(text.trim().replace(/^\/(intray(?=\s|$))?/i, ""));
  const name = first.toLowerCase();
  switch (name) {
    case "":
      return { name: "pick" };
    case "inbox":
    case "digest":
    case "skills":
      return rest
        ? {
            name: "mistake",
            message: `Nothing was done: ${name} takes nothing after it. To start a skill, write run <skill> [input].`,
          }
        : { name };
    case "help":
      return { name };
    case "approve":
    case "reject":
    case "cancel":
      return withId(name, rest);
    case "run": {
      const [skill, input] = splitWord(rest);
      return skill ? { name, skill, input, explicit: true } : { name: "pick" };
    }
    default:
      if (RESERVED.includes(name))
        return { name: "mistake", message: `"${name}" is not available in this version of Intray.` };
      return { name: "run", skill: first, input: rest, explicit: false };
  }
}

function withId(name: "approve" | "reject" | "cancel", text: string): Command {
  const [word, reason] = splitWord(text);
  // Phones add capitals and full stops, and a copied id brings its formatting along.
  const id = word.toLowerCase().replace(/[^a-z\d]/g, "");
  if (!id) return { name: "mistake", message: `Say which one: ${name} <id>. Each card shows its id.` };
  if (name === "reject") return { name, id, reason };
  // "approve a1b2c3 but only half" is not a yes.
  if (reason)
    return { name: "mistake", message: `Nothing was done: ${name} takes one id, and nothing after it.` };
  return { name, id };
}

function splitWord(text: string): [word: string, rest: string] {
  const trimmed = text.trim();
  const end = trimmed.search(/\s|$/);
  return [trimmed.slice(0, end), trimmed.slice(end).trimStart()];
}
