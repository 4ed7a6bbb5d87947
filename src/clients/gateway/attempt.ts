// One try at moving a gateway call on: asking a person about it, or claiming, sending and settling it.

import { ask as askAPerson } from "../../gate/ask.ts";
import { claim, isReady } from "../../gate/claim.ts";
import type { GateContext } from "../../gate/context.ts";
import { isPlainRead } from "../../gate/paused.ts";
import { makePreview } from "../../gate/previews.ts";
import { recover, settle } from "../../gate/settle.ts";
import { messageOf } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { resultOfCutOff } from "../../lifecycle/cut-off.ts";
import { interruptSettingFor } from "../../policy/risk.ts";
import { isReplayable } from "../../policy/turn-order.ts";
import { markOwnerOnly } from "../../runs/amend.ts";
import { argsOf, refuseCall } from "../../runs/ledger.ts";
import { Paused } from "../../runs/pauses.ts";
import { getRun } from "../../runs/runs.ts";
import { outlastOutage } from "../../store/outlast-outage.ts";
import type { Tx } from "../../store/store.ts";
import type { AskRow, CallRow, RunRow } from "../../store/tables/index.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import type { OwnerTools } from "../../tools/owner-tools.ts";
import { loanForCall } from "../../tools/received/loans.ts";
import { type CallOutcome, parseRef, type Reader, type Tool } from "../../tools/tool.ts";
import { phrase, say } from "../../words/phrase.ts";
import { amendAsk, callOfAsk, getAsk } from "../asks.ts";
import { admitOutcome } from "../late-outcomes.ts";
import { atGate, noteHeard } from "../runs.ts";
import type { GatewayDeps } from "./exchange.ts";
import { HeldUp, holdUp } from "./held-up.ts";
import { usableBy, whyServerIsBarred, whyToolIsBarred } from "./offers.ts";

const LET_GO = { attempt: null, dueAt: null, heldUpBy: null, tries: 0 };

export class Attempt {
  readonly #tools: OwnerTools;

  constructor(
    private readonly deps: GatewayDeps,
    /** With this attempt's own `attempt`. */
    private readonly ask: AskRow,
    /** Aborts when the service stops. A call that has been sent is still seen through. */
    private readonly draining: AbortSignal,
  ) {
    this.#tools = deps.toolbox.forRun(ask.runId);
  }

  async run(): Promise<void> {
    try {
      await this.#moveOn();
    } catch (error) {
      const isForeseen = error instanceof HeldUp || error instanceof Paused;
      if (!isForeseen)
        this.deps.log.error({ err: error, ask: this.ask.id }, "A call met an unexpected error");
      const cause = isForeseen ? error : new HeldUp(phrase("ownError", messageOf(error)));
      await this.#write((tx, context, call) => holdUp(tx, context, this.ask, call, cause));
    }
  }

  async #moveOn(): Promise<void> {
    const { store, config } = this.deps;
    const [run, call] = [await getRun(store.db, this.ask.runId), await callOfAsk(store.db, this.ask)];
    const barred = this.#whyBarred(run, call.tool);
    if (barred)
      return this.#finish(call, (tx, now) =>
        refuseCall(tx, now.run, call, { text: null, deny: say(barred) }),
      );

    const tool = await this.#findTool(run, call.tool);
    // An approved call's preview is read again, since the approval binds what it showed.
    const needsPreview = isReady(call) ? call.state === "cleared" && call.preview !== null : true;
    const shown = {
      reason: "",
      preview: needsPreview ? await this.#preview(atGate(config(), run), call) : null,
    };
    if (!isReady(call))
      return this.#finish(call, (tx, context) => askAPerson(tx, context, call, tool, shown));

    const claimed = await this.#write(async (tx, context) => {
      const claimed = this.draining.aborted ? undefined : await claim(tx, context, call, tool, shown);
      await amendAsk(tx, this.ask, claimed ? { heldUpBy: null } : LET_GO);
      // Its risk may have risen since it was recorded.
      if (claimed && !isPlainRead(claimed)) await amendAsk(tx, this.ask, { isOwed: 1 });
      return claimed;
    });
    if (!claimed) return;
    const outcome = await this.#send(run, call.tool, argsOf(claimed), "model");
    await outlastOutage(this.deps.clock, () =>
      this.#write((tx, context, current) => this.#record(tx, context, current, claimed, outcome)),
    );
  }

  async #record(
    tx: Tx,
    context: GateContext,
    current: CallRow,
    claimed: CallRow,
    outcome: CallOutcome,
  ): Promise<void> {
    await amendAsk(tx, this.ask, LET_GO);
    await noteHeard(tx, this.ask.runId);
    // Its run may have been cancelled meanwhile, or this process taken for dead. Then only the server's own answer is news.
    const isAnswer = outcome.kind !== "cut-off" && !("isUnsent" in outcome);
    const answer = { ok: outcome.kind === "done", source: parseRef(current.tool).server };
    if (!(isAnswer ? await admitOutcome(tx, context.run, current, answer) : current.state === "started"))
      return;
    // A read that a shutdown cuts off is made again after the restart.
    if (outcome.kind === "cut-off" && isReplayable(claimed) && this.draining.aborted)
      return recover(tx, context, claimed);
    const isTakenBack = (await settle(tx, context, claimed, outcome)) === "taken-back";
    if (isTakenBack && "isUnsent" in outcome && !outcome.isAccountGone)
      await holdUp(tx, context, this.ask, claimed, new HeldUp(outcome.text));
  }

  #whyBarred({ owner }: RunRow, ref: string) {
    return ref === ASK.ref ? undefined : whyToolIsBarred(this.deps, this.ask.client, owner, ref);
  }

  /** Also finds out what the server of the call's preview offers the owner, since a call goes to the account that was seen. */
  async #findTool(run: RunRow, ref: string): Promise<Tool> {
    if (ref === ASK.ref) return ASK;
    const preview = interruptSettingFor(atGate(this.deps.config(), run), ref)?.preview;
    const servers = [...new Set([ref, preview?.tool ?? ref].map((each) => parseRef(each).server))];
    const personal = this.#tools.personalAmong(servers);
    if (personal.length > 0 && !run.ownerOnly) await this.#write((tx) => markOwnerOnly(tx, run.id));
    await this.#tools.refresh(personal);
    return this.#offered(ref);
  }

  #offered(ref: string): Tool {
    const { server } = parseRef(ref);
    const offer = usableBy(this.deps, this.ask.client, server, this.#tools.offer(server));
    if ("reason" in offer) throw new HeldUp(offer.reason, offer.login);
    const tool = offer.tools.find((candidate) => candidate.ref === ref);
    if (!tool) throw new HeldUp(phrase("toolGone", ref));
    return tool;
  }

  async #preview(context: GateContext, call: CallRow): Promise<string | null> {
    const { run } = context;
    const preview = await makePreview(context, call, {
      tool: (ref) => {
        const barred = whyServerIsBarred(this.deps, this.ask.client, run.owner, parseRef(ref).server);
        if (barred) throw new HeldUp(barred);
        return this.#offered(ref);
      },
      write: (work) => this.#write((tx, now) => work(tx, now.run)),
      send: (ref, args) => this.#send(run, ref, args, "person"),
    });
    if ("unanswered" in preview) throw new HeldUp(preview.unanswered);
    return preview.text;
  }

  async #send(run: RunRow, ref: string, args: JsonObject, reader: Reader): Promise<CallOutcome> {
    const { store, log } = this.deps;
    const outcome = await this.#tools.call(
      ref,
      args,
      reader,
      await loanForCall(store.db, run.owner, ref, args),
    );
    if (outcome.kind === "cut-off")
      log.warn({ runId: run.id, tool: ref, cause: resultOfCutOff(outcome) }, "A call was cut off");
    // Before the result is stored or shown.
    else if (outcome.ownerOnly) await store.write((tx) => markOwnerOnly(tx, run.id));
    return outcome;
  }

  /** Takes a last step, unless the call has been withdrawn in the meantime, and lets go of the ask. */
  #finish(call: CallRow, step: (tx: Tx, context: GateContext) => Promise<void>): Promise<void> {
    return this.#write(async (tx, context, current) => {
      if (current.state === call.state) await step(tx, context);
      await amendAsk(tx, this.ask, LET_GO);
    });
  }

  /** Does nothing if another attempt has taken the ask over. */
  #write<T>(work: (tx: Tx, context: GateContext, call: CallRow) => Promise<T>): Promise<T | undefined> {
    const { client, id, runId, attempt } = this.ask;
    return this.deps.store.write(async (tx) => {
      if ((await getAsk(tx.db, client, id)).attempt !== attempt) return undefined;
      const [run, call] = [await getRun(tx.db, runId), await callOfAsk(tx.db, this.ask)];
      return work(tx, { ...atGate(this.deps.config(), run), barred: this.#whyBarred(run, call.tool) }, call);
    });
  }
}
