// Stands in for the gate in a replay. Today's schemas and rules judge each call, and the past run's ledger answers it.

import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type CallRequest, checkArguments, UNREADABLE, unreadableCall, type Vet } from "../../gate/judge.ts";
import type { JsonObject } from "../../lib/json.ts";
import { LIKENESSES, matchesEdit, type PastCall } from "../../policy/replay-verdict.ts";
import { assess } from "../../policy/risk.ts";
import { nextGateMove } from "../../policy/turn-order.ts";
import { argsOf, handedBack, type NewCall, NOT_YET, type Turn } from "../../runs/ledger.ts";
import { skillOfRun } from "../../runs/runs.ts";
import { type CallRow, toJson } from "../../store/tables/index.ts";
import { findTools, SEARCH_API } from "../../tools/apis/search.ts";
import {
  idOfInput,
  idOfResult,
  pageOf,
  place,
  READ_RESULT,
  storedText,
} from "../../tools/builtins/read-result.ts";
import { READ_SKILL_FILE, readSkillFile } from "../../tools/builtins/read-skill-file.ts";
import { type Answer, isApi } from "../../tools/tool.ts";
import { say } from "../../words/phrase.ts";
import { vetFor } from "../send.ts";
import type { ReplayContext } from "./context.ts";
import { asProposed, asRecorded, proposedIn, writesWithinIntray } from "./past-run.ts";

/** The replay needs the result of a call that the run never made. */
export class Unrecorded extends Error {
  override readonly name = "Unrecorded";

  constructor(readonly call: CallRow) {
    super(`${call.tool} was not recorded`);
  }
}

type Recorded = PastCall & { row: CallRow };

export class ReplayGate {
  /** The first call with an effect that the run did not make, and that has no result for that reason. */
  firstNewCall: CallRow | undefined;
  readonly #recorded: Recorded[];
  readonly #used = new Set<Recorded>();

  constructor(
    private readonly ctx: ReplayContext,
    pastTurns: Turn[],
  ) {
    this.#recorded = proposedIn(pastTurns)
      .filter(({ state, unmadeBecause }) => state !== "unknown" && unmadeBecause !== "run-ended")
      .map((row) => ({ ...asRecorded(row), row }));
  }

  /** Adds the calls to the turn, and settles them in the order that the gate would. Throws Unrecorded. */
  async pass({ runId, step, calls }: Turn, requests: CallRequest[]): Promise<void> {
    for (const [position, request] of requests.entries())
      calls.push({ ...NOT_YET, ...(await this.#judge(request)), runId, step, position });
    for (;;) {
      const move = nextGateMove(calls, !!this.ctx.skill.steps);
      if (move.kind === "make") await this.#answer(move.call);
      else if (move.kind === "ask") for (const call of move.calls) await this.#answer(call);
      else if (move.kind === "hand-back")
        for (const call of move.calls) Object.assign(call, handedBack(move.because));
      else return;
    }
  }

  async #judge(request: CallRequest): Promise<NewCall> {
    if ("fault" in request) return unreadableCall(request);
    const { ctx } = this;
    const { tool } = request;
    const vetted = await checkArguments(tool, request.args, this.#vet);
    const args = "args" in vetted ? vetted.args : request.args;
    const { risk, riskSource, effect, rule } = assess(ctx.skill, tool, ctx.deps.config().rules, args);
    const call = {
      ...UNREADABLE,
      tool: tool.ref,
      proposedArgs: toJson(args),
      // Trust may have lowered it then, which bears on the order of a turn's calls.
      risk: closest(this.#recorded, { tool: tool.ref, args })?.row.risk ?? risk,
      riskSource,
      effect: effect ? 1 : 0,
    } as const;
    if ("fault" in vetted) return { ...call, state: "invalid", result: say(vetted.fault) };
    if (rule?.deny) return { ...call, state: "refused", result: rule.deny };
    return { ...call, state: ctx.run.shadow && effect ? "shadowed" : "proposed", result: null };
  }

  /**
   * A built-in tool checks its arguments against the store, which has moved on since. So a call that it took then is
   * taken now, unless the skill has changed what its tools may reach.
   */
  readonly #vet: Vet = async (tool, args) => {
    const { ctx } = this;
    const { db } = ctx.deps.store;
    const recorded = this.#recorded.flatMap((past) => (past.tool === tool.ref ? [past.args] : []));
    const vetted = await vetFor(ctx, db, ctx.run, recorded)(tool, args);
    if ("args" in vetted || isApi(tool.ref) || tool.ref === READ_SKILL_FILE.ref) return vetted;
    const hasSameReach = isDeepStrictEqual((await skillOfRun(db, ctx.run)).reach, ctx.skill.reach);
    const given = (past: Recorded): JsonObject => ({ ...past.args, ...args });
    const taken = this.#recorded.find(
      (past) => past.tool === tool.ref && closest([past], { ...past, args: given(past) }),
    );
    return hasSameReach && taken ? { args: given(taken) } : vetted;
  };

  async #answer(call: CallRow): Promise<void> {
    const own = await this.#lookUp(call);
    Object.assign(call, own ? { state: own.kind, result: own.text } : this.#fromRecord(call));
  }

  /** Each recorded call answers once, in its order. A read that is made more often gets its last result again. */
  #fromRecord(call: CallRow): Partial<CallRow> {
    const proposed = asProposed(call);
    const unused = this.#recorded.filter((each) => !this.#used.has(each));
    const match =
      closest(unused, proposed) ??
      (proposed.isRead ? closest(this.#recorded.toReversed(), proposed) : undefined);
    if (match) {
      this.#used.add(match);
      this.ctx.noteAnswered(call, match.row);
      const { state, result, enclosed, decidedBy, approvedBy, unmadeBecause, account } = match.row;
      const { editedArgs, editNote } = match.row;
      const edit = matchesEdit(match, proposed.args) ? {} : { editedArgs, editNote };
      return { state, result, enclosed, decidedBy, approvedBy, unmadeBecause, account, ...edit };
    }
    if (!call.effect && !writesWithinIntray(call.tool)) throw new Unrecorded(call);
    this.firstNewCall ??= call;
    return { state: call.effect ? "shadowed" : "done" };
  }

  /** These look in the replay's own transcript, today's skill and today's list of tools, so the record would be out of date. */
  async #lookUp(call: CallRow): Promise<Answer | undefined> {
    const { ctx } = this;
    const args = argsOf(call);
    if (call.tool === SEARCH_API.ref) return findTools(z.string().parse(args.query), ctx.tools());
    if (call.tool === READ_SKILL_FILE.ref)
      return readSkillFile(z.string().parse(args.path), ctx.deps.catalogue.folderOf(ctx.skill.id));
    if (call.tool !== READ_RESULT.ref) return undefined;
    const wanted = place.parse(args);
    const isOwnResult = wanted.id.startsWith(`${ctx.run.id}.`) && wanted.id !== idOfInput(ctx.run.id);
    const whole = isOwnResult
      ? ctx.history.flatMap(({ calls }) => calls).find((each) => idOfResult(each) === wanted.id)?.result
      : await storedText(ctx.deps.store.db, ctx.run.threadId, wanted.id);
    return pageOf(whole ?? undefined, wanted, ctx.deps.secrets);
  }
}

function closest(recorded: Recorded[], { tool, args }: PastCall): Recorded | undefined {
  const ofTool = recorded.filter((each) => each.tool === tool);
  return LIKENESSES.map((isLike) => ofTool.find((each) => isLike(each, args))).find(Boolean);
}
