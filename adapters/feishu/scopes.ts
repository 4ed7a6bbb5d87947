// What the tenant has granted the app.
import { z } from "zod";
import { type Api, read } from "./api.ts";

const GRANTED = 1;

const scopeList = z.object({
  data: z.object({
    scopes: z.array(
      z.object({ scope_name: z.string(), grant_status: z.number(), scope_type: z.string().optional() }),
    ),
  }),
});

export async function grantedScopes(api: Api): Promise<string[]> {
  return read(scopeList, await api.call("GET", "/application/v6/scopes"))
    .data.scopes.filter(({ grant_status, scope_type }) => grant_status === GRANTED && scope_type !== "user")
    .map(({ scope_name }) => scope_name);
}
