// Who is on duty in each rota, and who is next.

import type { Person } from "../../config/config.ts";
import type { RotaView } from "../../inbox/duties.ts";
import type { Shift } from "../../policy/shifts.ts";
import type { Words } from "../../words/phrase.ts";
import { button, subjectFor } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { moment } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";

/** How many shifts each rota shows. One that has the card to itself shows more. */
const SHIFTS = { alone: 8, amongOthers: 4 };

/** `lead` says what has just been done. */
export function rotasCard(rotas: RotaView[], reader: Person, room: Room, words: Words, lead?: string): Card {
  const say = words.rotas;
  const shown = rotas.slice(0, Math.ceil(room.lines / 2));
  const shifts = rotas.length === 1 ? SHIFTS.alone : SHIFTS.amongOthers;
  const notes = [
    ...(rotas.length > shown.length ? [say.more(rotas.length - shown.length)] : []),
    rotas.length > 0 ? say.timesIn(reader.timezone) : say.none,
  ];
  const onDuty = shown.flatMap(({ name, shifts: [present] }) =>
    present?.person ? say.inShort(name, present.person) : [],
  );
  return {
    title: say.title,
    tone: "plain",
    summary: lead ?? (onDuty.join(words.listSeparator) || say.title),
    blocks: [
      ...(lead ? [text(lead)] : []),
      ...shown.flatMap((rota) => rotaBlocks(rota, shifts, reader, words)),
      ...notes.map((note): Block => ({ kind: "note", text: note })),
    ],
  };
}

function rotaBlocks(rota: RotaView, most: number, reader: Person, words: Words): Block[] {
  const say = words.rotas;
  const heading: Block = { kind: "heading", text: rota.name };
  const [present, ...coming] = rota.shifts.slice(0, most);
  if (!present?.person) return [heading, text(say.nobodyLeft)];

  const time = (at: number): string => moment(at, reader.timezone, words);
  const who = ({ person, takenFrom }: Shift): string =>
    takenFrom ? say.inPlaceOf(person ?? "", takenFrom) : (person ?? "");
  const line = (shift: Shift, said: string): Block => {
    const isTheirs = shift.person === reader.id;
    if (!rota.isMember || (isTheirs && !shift.takenFrom)) return text(said);
    const subject = `${subjectFor(rota.name)}.${shift.startsAt}`;
    const press = isTheirs
      ? button(say.giveBack, "give-back-shift", subject)
      : button(say.take, "take-shift", subject);
    return { kind: "line", text: said, button: press };
  };
  return [
    heading,
    line(present, say.onDuty(who(present), time(present.endsAt))),
    ...(rota.away ? [{ kind: "note", text: say.away(present.person, rota.away.substitute) } as const] : []),
    ...coming.map((shift) => line(shift, say.coming(who(shift), time(shift.startsAt)))),
  ];
}

function text(said: string): Block {
  return { kind: "text", spans: [{ text: said }] };
}
