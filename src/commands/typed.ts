// What a typed command does.

import type { Reply } from "../cards/adapter.ts";
import { fitCard } from "../cards/room.ts";
import { helpCard, skillsCard } from "../cards/skills.ts";
import { decide } from "../inbox/decisions.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { cancel, runSkill } from "./operations.ts";
import { parseCommand } from "./parse.ts";
import { openPicker, sendDigest, sendInbox } from "./pressed.ts";
import { done, notice, type Visit } from "./visit.ts";

export async function typed(
  visit: Visit,
  text: string,
  requestKey: string,
  canOpenForm: boolean,
): Promise<Reply> {
  const { deps, person, actor, adapter, words } = visit;
  const command = parseCommand(text);
  switch (command.name) {
    case "mistake":
      return notice(words.commands[command.fault](command.word));
    case "help":
      return { kind: "card", card: helpCard(words) };
    case "pick":
      return canOpenForm ? openPicker(visit) : { kind: "card", card: helpCard(words) };
    case "skills": {
      const skills = deps.catalogue.list();
      return { kind: "card", card: fitCard((room) => skillsCard(skills, room, words), adapter, "message") };
    }
    case "inbox":
      return sendInbox(visit);
    case "digest":
      return sendDigest(visit);
    case "approve":
      await decide(deps.store, command.id, { type: "approve" }, actor);
      return notice(words.commands.decided("approve", command.id));
    case "reject":
      await decide(deps.store, command.id, { type: "reject", message: command.reason }, actor);
      return notice(words.commands.decided("reject", command.id));
    case "cancel":
      return notice(words.commands.cancelled(await cancel(deps, person, command.id)));
    case "run":
      try {
        const id = await runSkill(deps, actor, { skill: command.skill, input: command.input, requestKey });
        return done(words.commands.started(command.skill, id));
      } catch (error) {
        if (command.explicit || !(error instanceof Refusal && error.code === "not_found")) throw error;
        return { kind: "card", card: helpCard(words, say(error.phrase, words)) };
      }
  }
}
