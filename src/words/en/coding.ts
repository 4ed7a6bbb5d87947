// About runs that change code.
import { count } from "../../lib/text.ts";

export const coding = {
  owned: (patterns: string, given: string, changed: number, files: string) =>
    `It owned ${patterns}${given && `, and was then given ${given}`}. It changed ${count(changed, "file")}, none outside those: ${files}`,
  proof: (gate: string) =>
    `Intray itself ran \`${gate}\` on a clean checkout of exactly these files, and it passed.`,
  ifTheGateFails: (failures: number) =>
    `Work that fails the gate is never offered. ${failures > 0 ? `It was sent back for that ${count(failures, "time")}.` : "This passed its first audit."} If it fails later, this is only a draft: Intray never merges.`,
  to: (remote: string, branch: string, base: string) => `${remote}: a draft from ${branch} into ${base}`,
  byTheCoder: "A model wrote this change. In its own words:",
  opened: (title: string) => `Opened a draft pull request: ${title}`,
  unchanged: (title: string) => `No code was changed: ${title}`,
  stuck: (cause: string) => `The change does not pass its audit, and nothing has been pushed. ${cause}`,
  tried: (tries: number) => `The coder has handed in ${tries} times. Any advice that you write goes to it.`,
  options: ["Keep trying", "Start again another way"],
};

export const codingPhrases = {
  inLineBehind: (run: string) => `It waits for run ${run}, which is ahead of it in the repository.`,
  gateFailed: (gate: string, output: string) => `The gate, ${gate}, fails. ${output}`.trim(),
  gateUnrunnable: (gate: string, output: string) => `The gate, ${gate}, could not be run. ${output}`.trim(),
  stillStrays: (files: string) => `It still changes files that it does not own: ${files}.`,
  workKept: () => "Its work is kept for a retry.",
};
