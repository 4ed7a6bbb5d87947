// Words times as chat does, so that the command line loads no library for dates, and need not know anyone's time zone.

import { Hono } from "hono";
import { z } from "zod";
import { moment } from "../cards/layout/wording.ts";
import { actingPerson } from "../config/config.ts";
import { section } from "../config/fields.ts";
import { WORDS } from "../words/phrase.ts";
import type { HttpDeps } from "./deps.ts";
import { parseBody, personBody } from "./requests.ts";

export const timesBody = section({ times: z.array(z.iso.datetime({ offset: true })), ...personBody.shape });

export const timesInWords = z.object({
  times: z.array(z.string()).describe("In the order given, such as Mon 1 Jun, 10:00."),
});

export type TimesInWordsJson = z.infer<typeof timesInWords>;

export function timesRoutes({ config }: HttpDeps): Hono {
  return new Hono().post("/times", async (c) => {
    const { times, person } = await parseBody(c, timesBody);
    const { timezone } = actingPerson(config(), person);
    return c.json({ times: times.map((time) => moment(Date.parse(time), timezone, WORDS.en)) });
  });
}
