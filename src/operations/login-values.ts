// Giving the `${person.…}` values of a server.

import type { Actor } from "../runs/audit.ts";
import { saveValues } from "../tools/mcp/accounts.ts";
import { faultInValue, LONGEST_VALUE, type PersonalLaunch, type Values } from "../tools/mcp/per-person.ts";
import type { Trial } from "../tools/mcp/personal-servers.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { recordLogin, requireOwnServer } from "./logins.ts";

/** Values that the server refuses do not replace the ones that the person has. No Refusal repeats what was given. */
export async function giveValues(
  deps: OperationDeps,
  actor: Actor,
  server: string,
  given: Values,
): Promise<Exclude<Trial, "refused">> {
  const person = personOf(deps, actor);
  const key = requireOwnServer(deps, actor, server);
  const names = key.launch.perPerson.values;
  if (names.length === 0) throw new Refusal("invalid", phrase("loginNeedsBrowser", server));
  if (Object.keys(given).some((name) => !names.includes(name)))
    throw new Refusal("invalid", phrase("loginValueUnknown", server, names.join(", ")));

  const trimmed = new Map(Object.entries(given).map(([name, value]) => [name, value.trim()]));
  const faults = names.flatMap((name) => {
    const fault = faultOf(key.launch, trimmed.get(name) ?? "");
    return fault ? [[name, fault] as const] : [];
  });
  if (faults.length > 0) {
    const list = faults
      .map(([name, fault]) => phrase("loginValueFault", name, fault))
      .reduce((a, b) => phrase("both", a, b));
    throw new Refusal("invalid", phrase("loginValuesWrong", list), Object.fromEntries(faults));
  }

  const values = Object.fromEntries(trimmed);
  const trial = await deps.toolbox.tryValues(server, key.launch, values);
  if (trial === "refused") throw new Refusal("invalid", phrase("loginValuesRefused", server));
  await recordLogin(deps, actor, person, server, (tx) => saveValues(tx, key, values));
  return trial;
}

function faultOf(launch: PersonalLaunch, value: string): Phrase | undefined {
  const fault = faultInValue(launch, value);
  if (fault === "empty") return phrase("required");
  if (fault === "tooLong") return phrase("loginValueTooLong", LONGEST_VALUE);
  // Also for a program, which may well put the value in a header of its own.
  if (/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u.test(value)) return phrase("loginValueNotOneLine");
  return fault && phrase("loginValueNotForHeader");
}
