// What a coder that is a command reads on its standard input. It remembers nothing, so each time it is told everything.
import { z } from "zod";
import type { Skill } from "../../skills/skill.ts";
import { PACKET_FILE } from "../../tools/worktree/checkout.ts";
import { CODER, START } from "../../tools/worktree/conductor-tools.ts";
import { packet } from "../../tools/worktree/packet.ts";
import { CODING_RULES, followUp, opening, resultOf } from "../model/wording.ts";
import type { Report } from "./report.ts";

const ROOM = 64_000;
const MAX_RECALLED = 4;

export function taskFor({ body }: Skill, { terms, files, situation }: Report): string {
  const [first = situation.run, ...later] = [...situation.earlier, situation].map(({ run }) => run);
  const soFar = situation.history
    .flatMap(({ source, calls }) => (source === "worktree" ? calls : []))
    .filter(({ tool }) => tool !== START.ref && tool !== CODER.ref)
    .slice(-MAX_RECALLED)
    .map((call) => `- ${call.tool}: ${resultOf(call, ROOM / 4)}`);
  return [
    CODING_RULES,
    `You own: ${[...terms.owns, ...files].join(", ")}\nThe gate: ${terms.gate}`,
    `When you have finished, even if you changed nothing, write your packet to ${PACKET_FILE} at the top of the worktree. Its schema: ${JSON.stringify(z.toJSONSchema(packet))}`,
    "# Your instructions",
    body,
    opening({ ...situation, run: first }, ROOM),
    ...later.map((run) => followUp(run, ROOM)),
    ...(soFar.length > 0
      ? ["# So far\n\nYour earlier changes are still in the files. Put right what was found:", ...soFar]
      : []),
  ].join("\n\n");
}
