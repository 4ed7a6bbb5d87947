// What a typed command does.
import type { Reply } from "../cards/adapter.ts";
import { fitCard } from "../cards/room.ts";
import { helpCard, skillsCard } from "../cards/skills.ts";
import { decide } from "../inbox/decisions.ts";
import { Refusal } from "../lib/errors.ts";
import { cancel, runSkill } from "./operations.ts";
import { openPicker, sendDigest, sendInbox } from "./pressed.ts";
import { done, notice, type Visit } from "./visit.ts";
import { parseCommand } from "./words.ts";

export async function typed(
  visit: Visit,
  text: string,
  requestKey: string,
  canOpenForm: boolean,
): Promise<Reply> {
  const { deps, person, actor, adapter } = visit;
  const command = parseCommand(text);
  switch (command.name) {
    case "mistake":
      return notice(command.message);
    case "help":
      return { kind: "card", card: helpCard() };
    case "pick":
      return canOpenForm ? openPicker(visit) : { kind: "card", card: helpCard() };
    case "skills": {
      const skills = deps.catalogue.list();
      return { kind: "card", card: fitCard((room) => skillsCard(skills, room), adapter, "message") };
    }
    case "inbox":
      return sendInbox(visit);
    case "digest":
      return sendDigest(visit);
    case "approve":
      await decide(deps.store, command.id, { type: "approve" }, actor);
      return notice(`Approved ${command.id}.`);
    case "reject":
      await decide(deps.store, command.id, { type: "reject", message: command.reason }, actor);
      return notice(`Rejected ${command.id}.`);
    case "cancel":
      return notice(`Cancelled run ${await cancel(deps, person, command.id)}.`);
    case "run":
      try {
        const id = await runSkill(deps, actor, { skill: command.skill, input: command.input, requestKey });
        return done(`Started ${command.skill}, as run ${id}.`);
      } catch (error) {
        if (command.explicit || !(error instanceof Refusal && error.code === "not_found")) throw error;
        return { kind: "card", card: helpCard(error.message) };
      }
  }
}
