// Rotas: the `oncall` card, and what is said when a shift changes hands.
import { count } from "../../lib/text.ts";

/** Such as "Mon 8 Jun, 09:00". Not by luxon, since every command loads the English phrases. */
function moment(time: number, timeZone: string): string {
  const part = (options: Intl.DateTimeFormatOptions): string =>
    new Date(time).toLocaleString("en-US", { timeZone, ...options });
  const clock = part({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  return `${part({ weekday: "short" })} ${part({ day: "numeric" })} ${part({ month: "short" })}, ${clock}`;
}

export const rotasPhrases = {
  nowOnDuty: (rota: string, relieved: string, until: number, zone: string) =>
    `You are on duty in ${rota} until ${moment(until, zone)}, taking over from ${relieved}.`,
  actionsPassedOn: (amount: number) => `${count(amount, "waiting Action")} passed to you.`,
  urgentRunPassedOn: (run: string, relieved: string, result: string) =>
    `Run ${run} has passed from ${relieved} to you, and nobody has taken it up. ${result}`,
  alarmPassedOn: (relieved: string, trouble: string) => `${trouble} It has passed from ${relieved} to you.`,
  shiftTaken: (rota: string, taker: string, from: number, until: number, zone: string) =>
    `${taker} has taken your shift in ${rota}, from ${moment(from, zone)} to ${moment(until, zone)}.`,
  shiftGivenBack: (rota: string, taker: string, from: number, until: number, zone: string) =>
    `${taker} has given back the shift in ${rota} from ${moment(from, zone)} to ${moment(until, zone)}. It is yours.`,
  noSuchRota: (rota: string) => `There is no rota "${rota}".`,
  onlyRotaMember: (rota: string) => `Only a member of ${rota} can take its shifts.`,
  shiftIsOver: () => "That shift is over.",
  shiftTooFarOff: () => "A shift can be taken at most a year ahead.",
  shiftHasChanged: () =>
    "This rota has changed since its shifts were shown. Write oncall to see them as they are.",
  shiftNotTaken: () => "You have not taken this shift, so there is nothing to give back.",
};

export const rotas = {
  title: "On call",
  none: "There are no rotas. An admin can add one under rotas in intray.yaml.",
  nobodyLeft: "Nobody is on duty: every member has left.",
  onDuty: (person: string, until: string) => `On duty: ${person}, until ${until}`,
  inShort: (rota: string, person: string) => `${person} is on duty in ${rota}`,
  coming: (person: string, from: string) => `${person}, from ${from}`,
  inPlaceOf: (person: string, other: string) => `${person} (in place of ${other})`,
  away: (person: string, deputy: string | undefined) =>
    deputy
      ? `${person} is away, and ${deputy} is asked in their place.`
      : `${person} is away, and nobody can stand in.`,
  timesIn: (zone: string) => `Times are in ${zone}.`,
  more: (amount: number) => `And ${count(amount, "more rota")}. Write oncall and a rota's name to see it.`,
  take: "Take",
  giveBack: "Give back",
  taken: (rota: string, from: string, until: string) =>
    `The shift in ${rota} from ${from} to ${until} is yours.`,
  givenBack: (rota: string, person: string) => `You gave the shift in ${rota} back to ${person}.`,
  holidays: "Coming holidays",
  workdays: "Make-up workdays",
  dayFormat: "ccc d LLL yyyy",
  dayRange: (from: string, to: string) => `${from} to ${to}`,
  moreDays: (amount: number) => `and ${amount} more`,
};
