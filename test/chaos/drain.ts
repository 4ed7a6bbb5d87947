// Waits, with no more faults, for all that was promised. What never comes is lost.
import { closingWords } from "./skills.ts";
import { waitFor } from "./waiting.ts";

/** Slack's heading may have a mark before the title, and counts after it. */
const DIGEST = /^\W*(Digest for \w+ \d+ \w+)/;
/** Intray corrects its stored times once it has noticed that the clock was set, which may be at its next start. */
const NOTICING_MS = 5_000;

/** Their titles. */
export const digestsOf = ({ user }) => user.messages.flatMap(({ text }) => text.match(DIGEST)?.[1] ?? []);
const isOpen = ({ state }) => ["proposed", "asking", "cleared", "started", "unknown"].includes(state);
export const textShownTo = ({ user }) => user.messages.map(({ text }) => text).join("\n");

/** Returns every run as the API shows it, with its `order` or `errand`, and what was still missing at the end. */
export async function drain({ stage, fleet, journal }, errands, ms) {
  const runs = new Map();
  const unread = new Set();
  let stuck = [];
  const drainedFrom = Date.now();

  async function refresh(person) {
    for (const { id } of await listAll(fleet, "unread", person)) unread.add(id);
    for (const { id } of await listAll(fleet, "all", person)) {
      if (runs.get(id)?.endedAt && runs.get(id).status !== "parked") continue;
      const run = await fleet.read(`/runs/${id}`);
      const order = journal.orders.get(JSON.stringify(run.input).match(/order-\d+/)?.[0]);
      const errand = journal.errands.get(JSON.stringify([run.calls, run.text]).match(/errand-\d+/)?.[0]);
      runs.set(id, { ...run, order, errand });
      if (errand?.isOver && errand.session && !run.endedAt && !run.calls.some(isOpen))
        await errands.signOff(errand);
      // A run parks if its server is down too often, and its owner is asked to retry it.
      if (run.status === "parked")
        await fleet.request(`/api/runs/${id}/retry`, { body: { person: person.id } });
    }
  }

  function missing() {
    const all = [...runs.values()];
    if (stuck.length > 0) return stuck.map(({ name, way }) => `errand stuck: ${name}, by ${way}`);
    const open = all.filter(({ endedAt, status }) => !endedAt || status === "parked");
    if (open.length > 0)
      return open.map(({ id, status, reason }) => `run stuck: ${id} is ${status} (${reason})`);
    const shown = new Map(stage.staff.map((person) => [person, textShownTo(person)]));
    const unanswered = all.filter(
      ({ order, text, letterId }) =>
        order?.way === "chat" &&
        // By a clock that has jumped, the asker left hours ago. The letter then waits for their digest.
        !(unread.has(letterId) && journal.wrongClock.overlaps(order.placedAt - NOTICING_MS, Infinity)) &&
        text?.includes(closingWords(order.name)) &&
        !shown.get(order.owner).includes(closingWords(order.name)),
    );
    const hadNews = ({ id, digestAt }) =>
      all.some((run) => run.owner === id && Date.parse(run.endedAt) < digestAt);
    const owed = stage.readers.filter((reader) => reader.digestAt < drainedFrom && hadNews(reader));
    return [
      ...unanswered.map(({ id, owner }) => `letter lost: ${owner} was never shown the answer of ${id}`),
      ...owed
        .filter((reader) => digestsOf(reader).length === 0)
        .map(({ id }) => `digest lost: ${id} had news and got none`),
    ];
  }

  const isDrained = async () => {
    await fleet.ready();
    // Before the runs are read, since an errand that ends meanwhile may start one more.
    stuck = [...journal.errands.values()].filter(({ isOver }) => !isOver);
    for (const person of stage.everyone) await refresh(person);
    return missing().length === 0;
  };
  const hasDrained = await waitFor(isDrained, ms, 300);
  return { runs, missing: hasDrained ? [] : missing() };
}

export async function listAll(fleet, box, person) {
  const items = [];
  let cursor = "";
  do {
    const page = await fleet.read(`/inbox?box=${box}&limit=500&person=${person.id}${cursor}`);
    items.push(...page.items);
    cursor = page.next && `&cursor=${page.next}`;
  } while (cursor);
  return items;
}
