// What `check` has to say about skills and triggers that use people's own accounts.

import type { Listing } from "../catalogue/catalogue.ts";
import type { Config } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import { type Problem, warningIn } from "../config/problems.ts";
import { didYouMean } from "../lib/nearest.ts";
import type { Skill } from "../skills/skill.ts";
import { matchesRef, parseRef } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";

export function* accountProblems(
  home: Home,
  config: Config,
  toolbox: Toolbox,
  listings: Listing[],
): Generator<Problem> {
  const personal = toolbox.entries.filter(({ launch }) => launch?.perPerson).map(({ name }) => name);
  const serverOf = (id: string, above: string[] = []): string | undefined => {
    const skill = listings.find((listing) => listing.id === id)?.skill;
    if (!skill || above.includes(id)) return undefined;
    const own = skill.tools
      .map((pattern) => parseRef(pattern).server)
      .find((name) => personal.includes(name));
    return own ?? skill.reach.delegates.map((delegate) => serverOf(delegate, [...above, id])).find(Boolean);
  };
  // A schedule that a group owns is a trigger for each member, all on one line.
  const withChannels = new Map(
    config.triggers.filter(({ channel }) => channel).map((one) => [one.line, one]),
  );
  for (const { skill, line } of withChannels.values()) {
    const server = serverOf(skill);
    if (server)
      yield warningIn(
        home.config,
        line,
        `${skill} can use its owner's own account on "${server}". The cards and letters of a run that does go to people, and not to this trigger's channel.`,
      );
  }
  for (const { skill, file } of listings) if (skill) yield* unseenTools(skill, file, toolbox);
}

/** Only a warning, since another account, or a newer server, may have the tool. */
function* unseenTools(skill: Skill, file: string, toolbox: Toolbox): Generator<Problem> {
  const named = [
    ...skill.tools,
    ...Object.keys(skill.interruptOn),
    ...(skill.steps ?? []).map(({ tool }) => tool),
  ];
  for (const pattern of new Set(named)) {
    const offer = toolbox.offer(parseRef(pattern).server);
    const refs = "tools" in offer && offer.isProvisional ? offer.tools.map(({ ref }) => ref) : [];
    if (refs.length > 0 && !refs.some((ref) => matchesRef(pattern, ref)))
      yield warningIn(
        file,
        skill.lineOf(["tools"]),
        `${pattern} matches no tool that anyone's account has been offered so far.${didYouMean(pattern, refs)}`,
      );
  }
}
