// What a person who has left still has in Intray, and who now has what waited for them. It is read from the present
// state, so each list shrinks as it is dealt with.

import { type Config, findPerson, isChannel, type UnlistedName } from "../config/config.ts";
import type { Db } from "../store/store.ts";
import { toJson } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { recipientsOfAction } from "./recipients.ts";
import { TOTAL } from "./views.ts";

export interface LeftBehind {
  /** Where intray.yaml still names them, such as `triggers.nightly.owner`. */
  namedIn: { place: string; role: UnlistedName["role"] }[];
  /** Those that they added in chat. */
  schedules: string[];
  /** `with` is empty where nobody may decide in their place. */
  actions: { id: string; runId: string; skill: string; with: string[] }[];
  /** The unread letters of their runs, by who has them now. */
  letters: { with: string; count: number }[];
  stoppedRuns: { id: string; skill: string }[];
}

export async function leftBehindBy(db: Db, config: Config, person: string): Promise<LeftBehind> {
  const schedules = await db
    .selectFrom("chatSchedules")
    .select("name")
    .where("owner", "=", person)
    .where("removedAt", "is", null)
    .orderBy("name")
    .execute();
  const letters = await db
    .selectFrom("letters")
    .innerJoin("runs", "runs.id", "letters.runId")
    .select(["letters.person", TOTAL])
    .where("runs.owner", "=", person)
    .where("letters.person", "!=", person)
    .where("letters.readAt", "is", null)
    .groupBy("letters.person")
    .orderBy("letters.person")
    .execute();
  const stoppedRuns = await db
    .selectFrom("runs")
    .select(["id", "skill"])
    .where("owner", "=", person)
    .where((eb) =>
      eb.or([
        eb("reason", "=", toJson(phrase("ownerLeft", person))),
        // It is finishing a call that was under way.
        eb("endedAt", "is", null).and("stopping", "is not", null),
      ]),
    )
    .orderBy("seq")
    .execute();
  return {
    namedIn: placesNaming(config, person),
    schedules: schedules.map(({ name }) => name),
    actions: await waitingActionsOf(db, config, person),
    letters: letters.map(({ person: reader, total }) => ({ with: reader, count: total })),
    stoppedRuns,
  };
}

function placesNaming({ unlisted, groups, rotas }: Config, person: string): LeftBehind["namedIn"] {
  const teams = [
    ...[...groups].flatMap(([name, members]) => (members.includes(person) ? `groups.${name}` : [])),
    ...[...rotas].flatMap(([name, { people }]) => (people.includes(person) ? `rotas.${name}` : [])),
  ];
  return [
    ...unlisted
      .filter(({ id, role }) => id === person && role !== "member")
      .map(({ place, role }) => ({ place, role })),
    ...teams.map((place) => ({ place, role: "member" as const })),
  ];
}

/** Those of their runs, and those that they were to decide or were sent. */
async function waitingActionsOf(db: Db, config: Config, person: string): Promise<LeftBehind["actions"]> {
  // One that was handed or escalated to them has gone back, and only their card still ties it to them.
  const sent = db
    .selectFrom("messageActions")
    .innerJoin("messages", "messages.id", "messageId")
    .select("messageActions.actionId")
    .where("messages.person", "=", person);
  const waiting = await db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "actions.runId")
    .select(["actions.id", "actions.runId", "runs.skill"])
    .where("actions.status", "=", "waiting")
    .where((eb) =>
      eb.or([
        eb("runs.owner", "=", person),
        eb("actions.id", "in", sent),
        eb("actions.id", "in", db.selectFrom("recipients").select("actionId").where("person", "=", person)),
      ]),
    )
    .orderBy("actions.seq")
    .execute();
  const actions: LeftBehind["actions"] = [];
  for (const action of waiting) {
    const asked = (await recipientsOfAction(db, action.id)).filter(({ waiting, quiet }) => waiting && !quiet);
    const present = asked.map((one) => one.person).filter((id) => isChannel(id) || findPerson(config, id));
    actions.push({ ...action, with: present });
  }
  return actions;
}
