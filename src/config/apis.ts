// The shape of `apis`.
import { z } from "zod";
import { MINUTE } from "../lib/clock.ts";
import { credentialsInLogin } from "./credentials.ts";
import { duration, oneOrMore, section, webAddress } from "./fields.ts";

const text = z.union([z.string(), z.number(), z.boolean()], "Expected text").transform(String);

export const httpHeaders = z.record(
  z.string().regex(/^[\w-]+$/, "Expected the name of a header"),
  text.refine(
    (value) => !/[^\t -~]/.test(value),
    "It has a line break, a curly quote or another character that is not ASCII",
  ),
);

const api = section({
  spec: z
    .string()
    .refine(
      (path) => !/^https?:\/\//i.test(path),
      "Download it and name the file, so that it cannot change by itself",
    ),
  baseUrl: webAddress.refine(
    (url) => !/^\w+:\/\/[^/]*@|[?#{]/.test(url),
    "Give only a host and a path. Credentials go under headers, query or basic",
  ),
  headers: httpHeaders.default({}),
  query: z.record(z.string(), text).default({}),
  basic: section({ user: text, password: text.default("") }).optional(),
  allowDeprecated: oneOrMore(z.string()).default([]),
  timeout: duration.refine((ms) => ms > 0, "Give it some time").default(MINUTE),
  identity: z.string().optional(),
  users: oneOrMore(z.string()).optional(),
});

export const apis = z.record(
  z
    .string()
    .regex(/^[A-Za-z][A-Za-z\d-]{0,30}$/, "Use up to 31 letters, digits and -, starting with a letter"),
  api,
);

export type ApiSettings = z.infer<typeof api>;

/** By lower-case name. */
export function headersOf({
  headers,
  basic,
}: Pick<ApiSettings, "headers" | "basic">): Record<string, string> {
  const login = basic && {
    authorization: `Basic ${Buffer.from(`${basic.user}:${basic.password}`).toString("base64")}`,
  };
  return Object.fromEntries(
    Object.entries({ ...login, ...headers }).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** Every value is taken for a credential, unless its name or shape shows that it is none. */
export function apiSecrets(
  settings: Pick<ApiSettings, "headers" | "query" | "basic">,
): (string | undefined)[] {
  const values = [...Object.entries(headersOf(settings)), ...Object.entries(settings.query)].flatMap(
    ([name, value]) => credentialsInLogin(value.replace(/^[a-z-]+ +/i, ""), name),
  );
  const parts = values.flatMap((value) => value.match(/(?<==)[^\s";,=]{12,}|(?<==")[^"]{12,}/g) ?? []);
  // Some APIs take their key as the user, with any password.
  const { user = "", password = "" } = settings.basic ?? {};
  return [...values, ...parts, password, password.length < 6 ? user : undefined];
}
