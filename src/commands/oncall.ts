// Rotas in chat: the `oncall` command, and the buttons on its card.

import { subjectFor } from "../cards/layout/intent.ts";
import { fitCard } from "../cards/layout/room.ts";
import { moment } from "../cards/layout/wording.ts";
import { rotasCard } from "../cards/screens/rotas.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { RotaView } from "../inbox/duties.ts";
import { changeShift, getRota, listRotas, type ShiftRequest } from "../operations/rotas.ts";
import { type CommandContext, textReply } from "./context.ts";
import type { Command } from "./parse.ts";

/** A typed change is to the present shift. It needs no rota's name from someone who is in only one. */
export async function handleOncall(
  ctx: CommandContext,
  { rota, change }: Extract<Command, { name: "oncall" }>,
): Promise<Reply> {
  const { deps, actor } = ctx;
  const rotas = rota ? [await getRota(deps, actor, rota)] : await listRotas(deps, actor);
  const [meant, rival] = rotas.length > 1 ? rotas.filter(({ isMember }) => isMember) : rotas;
  return change && meant && !rival ? changeAndShow(ctx, { rota: meant.name, change }) : show(ctx, rotas);
}

export async function pressShiftButton(
  ctx: CommandContext,
  change: ShiftRequest["change"],
  subject: string,
): Promise<Reply> {
  const [hash, start] = subject.split(".");
  const at = Number(start);
  const rota = (await listRotas(ctx.deps, ctx.actor)).find(({ name }) => subjectFor(name) === hash);
  // After an edit of the rota, that time may lie in a shift which the person has not seen.
  if (rota?.shifts.some(({ startsAt }) => startsAt === at))
    return changeAndShow(ctx, { rota: rota.name, change, at });
  const isOver = at < (rota?.shifts[0]?.startsAt ?? 0);
  return textReply(ctx.words.phrases[isOver ? "shiftIsOver" : "shiftHasChanged"]());
}

async function changeAndShow(ctx: CommandContext, request: ShiftRequest): Promise<Reply> {
  const { deps, person, actor, words } = ctx;
  const shift = await changeShift(deps, actor, request);
  const rota = await getRota(deps, actor, request.rota);
  const time = (at: number): string => moment(at, person.timezone, words);
  const from = shift.number === rota.shifts[0]?.number ? deps.clock.now() : shift.startsAt;
  const lead =
    request.change === "take"
      ? words.rotas.taken(rota.name, time(from), time(shift.endsAt))
      : words.rotas.givenBack(rota.name, shift.person ?? "");
  return show(ctx, [rota], lead);
}

function show({ person, adapter, words }: CommandContext, rotas: RotaView[], lead?: string): Reply {
  return {
    kind: "card",
    card: fitCard((room) => rotasCard(rotas, person, room, words, lead), adapter, "message"),
  };
}
