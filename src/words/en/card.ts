// What the card of one Action says.
import { formatDuration } from "../../lib/duration.ts";
import { count } from "../../lib/text.ts";
import { agentToolNames, agentTools } from "./agent-tools.ts";
import { bundledSkills, bundledTools } from "./bundled-skills.ts";
import { labelled } from "./terms.ts";

const andOthers = (address: string, others: number) =>
  others > 0 ? `${address} and ${count(others, "other")}` : address;

export const card = {
  heading: (tool: string, values: string[]) => (values.length > 0 ? `${tool}: ${values.join(", ")}` : tool),
  mailTo: (address: string, others: number, subject: string) =>
    `Mail to ${andOthers(address, others)}: ${subject}`,
  replyTo: (address: string, others: number, subject: string) =>
    `Reply to ${andOthers(address, others)}: ${subject}`,
  approve: (heading: string) => `Approve? ${heading}`,
  didItHappen: (heading: string) => `Did it happen? ${heading}`,
  awaitsApproval: (heading: string) => `Waiting for approval · ${heading}`,
  outcomeUnknown: (heading: string) => `Outcome unknown · ${heading}`,
  withDetail: labelled,
  marked: (marks: string[], text: string) => [...marks, text].join(" · "),
  causeThenQuestion: (cause: string, question: string) => `${cause.replace(/\.$/, "")}. ${question}`,
  about: "About: ",
  askedFor: (person: string) => `${person} asked: `,
  session: (name: string) => `Session ${name}`,
  startedBy: "Started by: ",
  events: (amount: number, since: string, resolved: number) =>
    ` (${count(amount, "event")}${since && ` since ${since}`}${resolved > 0 ? `, ${resolved} resolved` : ""})`,
  alsoAbout: (titles: string[]) => `Also: ${titles.join("; ")}`,
  agentSays: "The agent says: ",
  cause: "Cause: ",
  result: "Result",
  yesOrNo: (isOn: boolean): string => (isOn ? "yes" : "no"),
  leftEmpty: (labels: string[]) => `Empty: ${labels.join(", ")}`,
  empty: "(empty)",
  leftOut: "(left out)",
  wasEdited: (label: string, was: string, is: string) => `Edited ${label}: ${was} → ${is}`,
  editOf: (label: string) => `Edit to ${label}`,
  changeTo: (label: string) => `What changes in ${label}`,
  repeatWaits: (what: string, run: string) => `A call like it is waiting too, in run ${run}. ${what}`,
  repeatMade: (what: string, when: string, by: string | null, isSure: boolean) =>
    `${isSure ? "Already done" : "Already sent, and may have taken effect"} (${when}, ${by ? `approved by ${by}` : "without asking"}). ${what}`,
  earlier: (ms: number) => (ms >= 1000 ? `${formatDuration(ms)} earlier` : "just before"),
  alsoAsked: (people: string[]) => `also asked: ${people.join(", ")}`,
  escalates: (people: string[], time: string) => `goes to ${people.join(", ")} at ${time}`,
  expires: (time: string) => `expires ${time}`,
  weekdayFormat: "ccc HH:mm",
  asksBecause: (why: string) => `It asks because ${why}.`,
  whyItAsks: (tool: string, why: string) => `${tool} asks because ${why}.`,
  builtins: {
    "builtin:exec": "Run a program",
    "builtin:send_mail": "Send a mail",
    "builtin:fetch": "Fetch a page",
    "builtin:delegate": "Hand a task to a skill",
    "builtin:attach": "Attach a file",
    "builtin:read_table": "Read a table",
    "builtin:remember": "Keep a note",
    "builtin:worktree_start": "Start changing code",
    "builtin:worktree_widen": "Keep changes to other files",
    "builtin:worktree_publish": "Open a draft pull request",
  },
  builtinArguments: {
    to: "To",
    sheet: "Sheet",
    headerRow: "Row of the headings",
    encoding: "Encoding",
    limit: "At most",
    cc: "Cc",
    subject: "Subject",
    body: "Message",
    stdin: "Its input",
    timeoutSeconds: "Time limit in seconds",
  },
  bundledSkills,
  bundledTools,
  agentTools,
  agentToolNames,
};
