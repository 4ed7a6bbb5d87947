export type Command =
  | { name: "pick" | "inbox" | "digest" | "skills" | "help" }
  | { name: "approve" | "cancel"; id: string }
  | { name: "reject"; id: string; reason: string }
  /** Not `explicit`: the first word is no command, and so is taken for a skill. */
  | { name: "run"; skill: string; input: string; explicit: boolean }
  | { name: "mistake"; fault: "reserved" | "needsId" | "onlyId" | "nothingAfter"; word: string };

const ALIASES = new Map(
  Object.entries({
    inbox: ["待办", "收件箱"],
    digest: ["日报", "摘要"],
    skills: ["技能"],
    help: ["帮助"],
    run: ["运行", "执行"],
    approve: ["批准", "同意"],
    reject: ["拒绝"],
    cancel: ["取消"],
  }).flatMap(([name, aliases]) => aliases.map((alias) => [alias, name])),
);

// Kept for later versions, so that a skill cannot take one of these names and then lose it.
const RESERVED = ["schedule", "status", "stats", "trust", "settings"];

/** Reads what a person typed. A command outranks a skill of the same name; an input is left as it was typed. */
export function parseCommand(text: string): Command {
  const [word, rest] = splitWord(text.trim().replace(/^[/／](intray(?=\s|$))?/i, ""));
  const name = ALIASES.get(word) ?? word.toLowerCase();
  switch (name) {
    case "":
      return { name: rest ? "help" : "pick" };
    case "inbox":
    case "digest":
    case "skills":
      return rest ? { name: "mistake", fault: "nothingAfter", word } : { name };
    case "help":
      return { name };
    case "approve":
    case "reject":
    case "cancel":
      return withId(name, word, rest);
    case "run": {
      const [skill, input] = splitWord(rest);
      return skill ? { name, skill, input, explicit: true } : { name: "pick" };
    }
    default:
      return RESERVED.includes(name)
        ? { name: "mistake", fault: "reserved", word }
        : { name: "run", skill: word, input: rest, explicit: false };
  }
}

function withId(name: "approve" | "reject" | "cancel", word: string, text: string): Command {
  // Phones add capitals and full stops, a copied id brings its formatting along, and Chinese needs no space after it.
  const [, typed, reason = ""] =
    text.match(/^[`*_"“]*([a-z\dａ-ｚ０-９]+)[`*_"”]*[\s.,:。，：]*(.*)$/is) ?? [];
  if (!typed) return { name: "mistake", fault: "needsId", word };
  const id = typed.normalize("NFKC").toLowerCase();
  if (name === "reject") return { name, id, reason };
  // "approve a1b2c3 but only half" is not a yes, and nor is "approve a1b2c3?".
  return reason ? { name: "mistake", fault: "onlyId", word } : { name, id };
}

const GLUED = /^(批准|同意|拒绝|取消|运行|执行)(?=[a-zａ-ｚ])/i;

/** The first word, in half-width letters, and the rest as it was. */
function splitWord(text: string): [word: string, rest: string] {
  const trimmed = text.trim();
  const end = trimmed.match(GLUED)?.[0].length ?? trimmed.search(/[\s：，。]|$/);
  return [trimmed.slice(0, end).normalize("NFKC"), trimmed.slice(end).replace(/^[：，。]?\s*/, "")];
}
