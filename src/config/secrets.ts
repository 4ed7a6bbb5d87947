// Where a home keeps its secrets. Those of servers are noted as their entries are read, in tools/mcp/entry.ts.
import { isObject } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import { apiSecrets } from "./apis.ts";
import type { Config } from "./config.ts";
import {
  credentialsIn,
  explainUnmaskedWord,
  isUnmaskedWord,
  isWord,
  judgeNames,
  keysInAddress,
} from "./credentials.ts";
import type { Home } from "./home.ts";
import { mailSecrets } from "./mail.ts";
import { type Problem, warningIn } from "./problems.ts";
import { repoSecrets } from "./repos.ts";
import type { Env } from "./variables.ts";

export function secretsInVariables(env: Env): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => [
    ...credentialsIn(value, name),
    // Whoever knows a webhook's address can post to it.
    ...(/HOOK/i.test(name) ? keysInAddress(value) : []),
  ]);
}

/** What intray.yaml holds that must never be shown, whether it is written out or comes from a variable. */
export function secretsIn({
  heartbeatUrl,
  triggers,
  providers,
  smtp,
  apis,
  repos,
  people,
  disabled,
}: Config): (string | undefined)[] {
  const addresses = [
    heartbeatUrl,
    ...[...providers.values(), ...Object.values(apis)].map(({ baseUrl }) => baseUrl),
  ];
  return [
    heartbeatUrl,
    ...addresses.flatMap((url = "") => [...credentialsIn(url), ...keysInAddress(url)]),
    ...triggers.flatMap(({ webhook, client, vars }) => [
      webhook?.secret,
      client?.token,
      ...credentialsAmong(vars),
    ]),
    ...[...people, ...disabled].flatMap(({ vars }) => credentialsAmong(vars)),
    ...[...providers.values()].flatMap(({ apiKey, headers, body }) => [
      apiKey,
      ...apiSecrets({ headers, query: {} }),
      ...credentialsAmong(body),
    ]),
    ...mailSecrets(smtp, triggers),
    ...Object.values(apis).flatMap(apiSecrets),
    ...repoSecrets(repos),
  ];
}

function credentialsAmong(value: unknown, name = ""): string[] {
  if (typeof value === "string") return credentialsIn(value, name);
  if (Array.isArray(value)) return value.flatMap((item) => credentialsAmong(item, name));
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => credentialsAmong(item, key)) : [];
}

/** A plain word makes a bad secret: masked, it vanishes from ordinary text, which also gives it away. */
export function wordLikeSecrets(home: Home, env: Env, secrets: Secrets): Problem[] {
  const variables = Object.entries(env);
  const masked = [...secrets.values].filter(isWord).map((word) => {
    const holders = variables.filter(
      ([name, value = ""]) => value === word || credentialsIn(value, name).includes(word),
    );
    const name = holders[0]?.[0];
    return warningIn(
      name ? home.env : home.root,
      null,
      `${name ? `The secret in ${name}` : "A secret in intray.yaml or .mcp.json"} is a plain word. It is masked wherever it occurs, so people and models cannot read that word in any text. Give it a long random value.`,
    );
  });
  const unmasked = variables
    .filter(
      ([name, value = ""]) =>
        judgeNames(name) === "maybe" && isUnmaskedWord(value, name) && !secrets.values.has(value),
    )
    .map(([name]) => warningIn(home.env, null, explainUnmaskedWord(name)));
  return [...masked, ...unmasked];
}
