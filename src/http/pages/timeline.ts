// Everything that happened in one run, in order.

import { html } from "hono/html";
import { blockToHtml, type Html } from "../../../adapters/local/index.ts";
import { allValues } from "../../cards/layout/values.ts";
import { startedBy } from "../../cards/layout/wording.ts";
import { asText } from "../../lib/json.ts";
import { enclosuresOf } from "../../runs/enclosed.ts";
import { historyOf, type Turn } from "../../runs/ledger.ts";
import { type Activity, activityOfRun } from "../../store/activity.ts";
import {
  type CallRow,
  type DecisionType,
  fromJson,
  type RunRow,
  type RunStatus,
  sayStored,
} from "../../store/tables/index.ts";
import { madeWith } from "./made-with.ts";
import type { Viewer } from "./viewer.ts";

export async function timeline(viewer: Viewer, run: RunRow): Promise<Html> {
  const { db } = viewer.deps.store;
  const history = await historyOf(db, run.id);
  const entries = (await activityOfRun(db, run.id)).flatMap((activity) => {
    const entry = describe(viewer, activity, run, history);
    return entry
      ? [html`<li><time>${viewer.time(activity.at, "second")}</time><div>${entry}</div></li>`]
      : [];
  });
  return html`<section id="timeline" class="card"><h2>${viewer.text.timeline.title}</h2>${await madeWith(viewer, run)}<ol class="timeline">${entries}</ol></section>`;
}

function describe(
  viewer: Viewer,
  activity: Activity,
  run: RunRow,
  history: Turn[],
): Html | string | undefined {
  const { words } = viewer;
  const { secrets } = viewer.deps;
  const say = viewer.text.timeline;
  const { seq, type, data } = activity;
  const [person, id, to] = [activity.person ?? "", String(data.actionId), String(data.to ?? "")];
  // Activity holds a reason in English. The run holds its latest as a phrase, which can be said in any language.
  const reason = secrets.mask(
    data.reason === sayStored(run.reason) ? sayStored(run.reason, words) : String(data.reason ?? ""),
  );
  const turn = history[Number(data.step)];
  const call = turn?.calls[Number(data.position)];
  const folded = (label: (length: number) => string, text: string): Html =>
    html`<details id="fold-${seq}"><summary>${label(text.length)}</summary><pre>${text}</pre></details>`;
  switch (type) {
    case "run.queued": {
      const input = secrets.mask(asText(fromJson(run.input), 2));
      const enclosed = enclosuresOf(run.enclosed)
        .map(({ kind, author = words.enclosed.kinds[kind], text }) => words.card.withDetail(author, text))
        .join("\n\n");
      return html`${say.started(run.id, person, startedBy(run, words))}${input && folded(say.input, input)}${enclosed && folded(() => words.enclosed.label, secrets.mask(enclosed))}`;
    }
    case "turn.recorded":
      return turn && describeTurn(viewer, turn);
    case "action.raised":
      if (data.kind === "approval") return say.askedApproval(String(data.tool), id);
      return data.kind === "unknown" ? say.askedIfHappened : say.askedQuestion(id);
    case "action.escalated":
      return say.overdue(id, to);
    case "action.expired":
      return say.expired(id);
    case "action.snoozed":
      return say.snoozed(person, id);
    case "action.nudged":
      return say.nudged(person, id, to);
    case "action.handed":
      return say.handed(person, id, to);
    case "run.parked":
      return say.parked(reason);
    case "run.escalated":
      return say.notTaken(to);
    case "run.taken":
      return say.taken(person);
    case "run.retried":
      return say.retried(person);
    case "action.approved":
      return say.decided(words.decided("approve"), person, !!data.bulk, id);
    case "action.decided":
      return say.decided(words.decided(data.decision as DecisionType), person, !!data.bulk, id);
    case "action.refused":
      return say.refused(person, id, reason);
    case "action.withdrawn":
      return data.via ? say.withdrewBy(person, id) : say.withdrew(id);
    case "call.started":
      return (
        call &&
        html`${say.called} <code>${call.tool}</code>${call.editedArgs && html`${say.asEdited}${values(viewer, call.editedArgs)}`}`
      );
    case "call.ended":
      if (data.state === "unknown") return say.cutOff(secrets.mask(String(data.cause ?? "")));
      return html`${data.state === "done" ? say.answered : say.failed}${call?.result && folded(say.result, secrets.mask(call.result))}`;
    case "run.retrying":
      return say.retrying(reason);
    case "run.ended":
      return say.ended(words.runStatus[data.status as RunStatus], reason);
    default:
      return undefined;
  }
}

function describeTurn(viewer: Viewer, { source, text, tokens, calls }: Turn): Html {
  const say = viewer.text.timeline;
  const who = {
    watch: say.watch,
    step: say.step(text, calls.length === 0),
    fault: say.fault,
    breaker: say.breaker,
    client: say.client,
    worktree: calls.length > 0 ? say.worktreeStep : say.worktreeParks,
    model: say.model(tokens),
  };
  return html`${who[source]}
    ${(source === "model" || source === "client") && text && html`<blockquote class="text">${viewer.deps.secrets.mask(text)}</blockquote>`}
    ${calls.map((call) => describeProposal(viewer, call))}`;
}

function describeProposal(viewer: Viewer, call: CallRow): Html {
  const { words, deps } = viewer;
  const say = viewer.text.timeline;
  const wasMade =
    call.startedAt !== null ||
    call.state === "proposed" ||
    call.state === "asking" ||
    call.state === "cleared";
  const fate = wasMade ? "" : say.notMade(words.callState[call.state], deps.secrets.mask(call.result ?? ""));
  return html`<p><code>${call.tool}</code> <span class="note">${say.risk(words.risk[call.risk], words.why[call.riskSource])}${fate}</span></p>${values(viewer, call.proposedArgs)}`;
}

function values({ deps }: Viewer, args: CallRow["proposedArgs"]): Html {
  return blockToHtml({ kind: "values", values: allValues(fromJson(deps.secrets.maskJson(args))) });
}
