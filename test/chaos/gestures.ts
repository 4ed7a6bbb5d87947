// The ways to send one decision. Each attempt is written down before it goes, as "unsure" until the API says more.
import { isAcknowledged, waitFor } from "./waiting.ts";

const LABELS = {
  approve: "Approve",
  edit: "Edit",
  happened: "It happened",
  "not-happened": "It did not happen",
  rerun: "Run it again",
  stop: "Stop",
};

export function makeGestures({ fleet, journal, tally }) {
  function note(action, person, decision) {
    const attempt = { ...decision, person: person.id, at: Date.now(), outcome: "unsure" };
    action.attempts.push(attempt);
    journal.events.emit("click");
    return attempt;
  }

  async function byApi(action, person, decision) {
    const attempt = note(action, person, decision);
    const body = { ...decision, person: person.id };
    const { status } = (await fleet.request(`/api/actions/${action.id}/decision`, { body })) ?? {};
    if (status < 500) attempt.outcome = status === 200 ? "won" : "lost";
  }

  async function inChat(action, person, decision, card) {
    if (decision.type === "edit") return edit(action, person, decision, card);
    const attempt = note(action, person, decision);
    if (decision.type === "reject") return isAcknowledged(person.command(`reject ${action.id} Not this one`));
    // On a full disk the answer is that nothing was stored.
    if (
      (await press(person, card, decision.type, action)) &&
      !journal.fullDisk.overlaps(attempt.at, Date.now())
    ) {
      attempt.acknowledgedAt = Date.now();
      tally("decisions", "presses acknowledged");
    }
  }

  async function edit(action, person, decision, card) {
    const { user, platform } = person;
    if (!(await press(person, card, "edit", action))) return;
    // Another Action's form may have opened meanwhile.
    const ownForm = () => {
      const form = platform === "slack" ? user.modal : user.latestWith(`"edit:${action.id}`);
      return form?.fields?.order === action.args.order && form;
    };
    await waitFor(ownForm, 1_000, 25);
    const form = ownForm();
    if (!form) return;
    note(action, person, decision);
    tally("decisions", "edit forms sent");
    await isAcknowledged(user.submit({ amount: String(decision.args.amount) }, form));
  }

  return { byApi, inChat };
}

/** The card on which this person can decide the Action now. */
export function cardFor({ user }, { id, kind }) {
  return user.latestWith(`${kind === "unknown" ? "happened" : "approve"}:${id}"`);
}

/** A card may have several rows, each with a button of this label. */
function press({ user }, card, verb, { id }) {
  const ids = [...JSON.stringify(card.blocks ?? card.card).matchAll(new RegExp(`[":]${verb}:(\\w+)"`, "g"))];
  const nth = [...new Set(ids.map(([, other]) => other))].indexOf(id);
  const unlessRefused = (answer) => answer?.toast?.type === "error" && Promise.reject();
  return nth >= 0 && isAcknowledged(user.press(card, LABELS[verb], { nth }).then(unlessRefused));
}
