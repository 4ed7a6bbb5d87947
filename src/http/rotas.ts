// What the API is sent and answers about rotas.
import { z } from "zod";
import { section } from "../config/fields.ts";
import type { RotaView } from "../inbox/duties.ts";
import { personBody } from "./requests.ts";

export const shiftBody = section({
  ...personBody.shape,
  at: z.iso
    .datetime({ offset: true, error: "Expected a time with its zone, such as 2027-01-11T10:00:00+08:00" })
    .nullish()
    .describe("Any time within the shift. Without it, the present shift.")
    .transform((time) => (time ? Date.parse(time) : undefined)),
});

const shift = z.object({
  startsAt: z.iso.datetime(),
  endsAt: z.iso.datetime(),
  person: z.string().nullable(),
  takenFrom: z.string().nullable().describe("Whose turn it was, if another member has taken the shift."),
});

export const rotaAnswer = z.object({
  name: z.string(),
  onDuty: z.string().nullable().describe("Null if every member has left."),
  shifts: z.array(shift).describe("The present shift, and then the coming ones."),
});

export function rotaToJson({ name, shifts }: RotaView): z.infer<typeof rotaAnswer> {
  return {
    name,
    onDuty: shifts[0]?.person ?? null,
    shifts: shifts.map(({ startsAt, endsAt, person, takenFrom }) => ({
      startsAt: new Date(startsAt).toISOString(),
      endsAt: new Date(endsAt).toISOString(),
      person,
      takenFrom,
    })),
  };
}
