// Sends a thread to its model, shrinking the request until the model accepts it.

import { AIMessage, HumanMessage } from "@langchain/core/messages";
import type { Model } from "../../catalogue/readiness.ts";
import { nameOfModel } from "../../config/providers.ts";
import { type JsonObject, mapStrings } from "../../lib/json.ts";
import { redactText } from "../../lib/redaction.ts";
import type { Spent } from "../../policy/caps.ts";
import { BYTES_PER_TOKEN } from "../../policy/compaction.ts";
import type { Turn } from "../../runs/ledger.ts";
import { fromJson, type Json, toJson } from "../../store/tables/index.ts";
import { listed, SEARCH_API } from "../../tools/apis/search.ts";
import { ASK } from "../../tools/builtins/ask.ts";
import { READ_RESULT } from "../../tools/builtins/read-result.ts";
import { READ_SKILL_FILE } from "../../tools/builtins/read-skill-file.ts";
import { SEND_MAIL } from "../../tools/builtins/send-mail.ts";
import { maskTool } from "../../tools/masking.ts";
import { sizeOfTools } from "../../tools/sizes.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Situation } from "../proposal.ts";
import type { ProposerContext } from "../proposer-context.ts";
import { TransientFault } from "../stops.ts";
import { maskSituation } from "./masking.ts";
import { callModel, ModelUnwell, RequestRejected } from "./request.ts";
import type { Transcript } from "./transcript.ts";
import { transcript } from "./transcript.ts";
import { spentOn } from "./usage.ts";
import { correctionAfter, instructions, UNUSED_ANSWER } from "./wording.ts";

/** The rest of the window is for the answer. */
const SHARE_OF_WINDOW = 0.8;
const MIN_TRANSCRIPT_BYTES = 8000;
/** A provider that stumbles, and answers again within so many retries, was not unwell. */
const RETRIES_OF_A_BLIP = 2;

/** The size that a run's thread was taken at, after a larger was refused. Another thread's text may pack differently. */
const sizesTaken = new WeakMap<ProposerContext, number>();

export interface Consultation {
  answer: AIMessage;
  /** The tools that the model may call, whether or not it was shown them. */
  tools: Tool[];
  spent: Spent;
  cutIds: Transcript["cutIds"];
}

/**
 * If the request is rejected, retries without images, and then with half the text each time it is too long. A
 * model's real window may be smaller than its provider's setting says.
 */
export async function consult(
  ctx: ProposerContext,
  model: Model,
  situation: Situation,
): Promise<Consultation> {
  const { skill, deps } = ctx;
  const skillFiles = ctx.skillFiles;
  const system = deps.secrets.mask(instructions(skill, skillFiles));
  const usual = [...(skillFiles.length > 0 ? [ctx.tool(READ_SKILL_FILE.ref)] : []), ASK];
  const all = ctx.tools().filter(({ fixed }) => !fixed);
  const calls = [...situation.earlierRuns, situation].flatMap(({ history }) =>
    history.flatMap((turn) => turn.calls),
  );
  const granted = [...listed(all, calls, () => ctx.tool(SEARCH_API.ref)), ...usual];
  const fixed = Buffer.byteLength(system) + sizeOfTools(granted, "bytes");
  const room = model.access.contextWindow * SHARE_OF_WINDOW * BYTES_PER_TOKEN - fixed;
  let maxBytes = Math.max(MIN_TRANSCRIPT_BYTES, Math.min(room, sizesTaken.get(ctx) ?? room));
  const last = situation.history.findLast(({ source }) => source !== "fault");
  const correction = correctionAfter(situation.history.at(-1));
  let images = await ctx.imagesOf(last);
  const masked = maskSituation(situation, deps.secrets);
  const shown = situation.isRedacted ? withoutSenders(masked) : masked;

  for (;;) {
    const { messages, isAbridged, cutIds } = transcript(system, shown, maxBytes, images);
    // As a pair, since some servers refuse a person's message straight after another, or after a tool's.
    if (correction) messages.push(new AIMessage(UNUSED_ANSWER), new HumanMessage(correction));
    const offered = isAbridged ? [...granted, ctx.tool(READ_RESULT.ref)] : granted;
    const tools = [...new Map(offered.map((tool) => [tool.ref, tool])).values()];
    const described = tools.map((tool) => maskTool(tool, deps.secrets));
    await ctx.noteRequest(
      nameOfModel(model),
      { instructions: system, opening: messages[1]?.text ?? "" },
      situation,
    );
    try {
      const answer = await callModel(ctx, model, messages, described);
      if (maxBytes < room) sizesTaken.set(ctx, maxBytes);
      await ctx.noteModelHealth(nameOfModel(model));
      return {
        answer,
        cutIds,
        tools: [...all, ...tools],
        spent: spentOn(messages, answer, deps.config().prices[nameOfModel(model)]),
      };
    } catch (error) {
      if (error instanceof ModelUnwell) {
        const isBlip = error.stop instanceof TransientFault && ctx.run.retries < RETRIES_OF_A_BLIP;
        if (!isBlip) await ctx.noteModelHealth(nameOfModel(model), error.fault);
        throw error.stop;
      }
      if (!(error instanceof RequestRejected)) throw error;
      if (images.length > 0) images = [];
      else if (error.isTooLong && maxBytes > MIN_TRANSCRIPT_BYTES)
        maxBytes = Math.max(MIN_TRANSCRIPT_BYTES, maxBytes / 2);
      else throw error;
    }
  }
}

/**
 * Redacts the arguments and results of sent mail. A reply is addressed from the unredacted original, so it
 * would otherwise show the model what was redacted.
 */
function withoutSenders(situation: Situation): Situation {
  const maskArgs = (args: Json<JsonObject>): Json<JsonObject> =>
    toJson(Object(mapStrings(fromJson(args), redactText)));
  const masked = (history: Turn[]): Turn[] =>
    history.map((turn) => ({
      ...turn,
      calls: turn.calls.map((call) =>
        call.tool === SEND_MAIL.ref
          ? {
              ...call,
              proposedArgs: maskArgs(call.proposedArgs),
              editedArgs: call.editedArgs && maskArgs(call.editedArgs),
              result: call.result && redactText(call.result),
            }
          : call,
      ),
    }));
  const earlierRuns = situation.earlierRuns.map(({ run, history }) => ({ run, history: masked(history) }));
  return { ...situation, earlierRuns, history: masked(situation.history) };
}
