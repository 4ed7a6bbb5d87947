import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { z } from "zod";
import type { Client, ProviderAccess } from "../config/providers.ts";
import { MINUTE, SECOND, withDeadline } from "../lib/clock.ts";
import { formatDuration } from "../lib/duration.ts";
import { messageOf } from "../lib/errors.ts";
import type { Secrets } from "../lib/secrets.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Model } from "../policy/readiness.ts";
import { nameForModel } from "../tools/model-names.ts";
import type { Tool } from "../tools/tool.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { type Job, setback, TransientFault } from "./job.ts";

const ANSWER_TIMEOUT_MS = 10 * MINUTE;

// The clients load on first use. They neither retry, since a run that waits should give up its worker,
// nor stream, since the OpenAI client would then fetch a tokenizer from a third party.
const CLIENTS: Partial<Record<Client, (model: string, access: ProviderAccess) => Promise<BaseChatModel>>> = {
  async anthropic(model, { apiKey = "none", baseUrl }) {
    const { ChatAnthropic } = await import("@langchain/anthropic");
    // Without streaming, the SDK refuses a limit much above this.
    return new ChatAnthropic({ model, apiKey, anthropicApiUrl: baseUrl, maxRetries: 0, maxTokens: 16_000 });
  },
  async openai(model, { apiKey = "none", baseUrl }) {
    const { ChatOpenAI, ChatOpenAICompletions } = await import("@langchain/openai");
    const options = { model, apiKey, configuration: { baseURL: baseUrl }, maxRetries: 0 };
    if (baseUrl) return new ChatOpenAICompletions(options);
    // Left to choose, the Responses API goes strict, and then fills in every optional argument.
    return new ChatOpenAI({ ...options, supportsStrictToolCalling: false });
  },
};

/** One attempt. Throws TransientFault where another might succeed, and parks the run where it could not. */
export async function callModel(
  job: Job,
  model: Model,
  messages: BaseMessage[],
  tools: Tool[],
): Promise<AIMessage> {
  const { clock, secrets } = job.deps;
  const client = await CLIENTS[model.access.client]?.(model.name, model.access);
  if (!client) throw setback("This provider is not available in this version of Intray.");
  const equipped = (tools.length > 0 && client.bindTools?.(tools.map(toolToFunction))) || client;
  const tooSlow = new Error(`no answer within ${formatDuration(ANSWER_TIMEOUT_MS)}`);
  return withDeadline(clock, ANSWER_TIMEOUT_MS, tooSlow, async (deadline) => {
    try {
      return await equipped.invoke(messages, { signal: AbortSignal.any([job.signal, deadline]) });
    } catch (error) {
      job.signal.throwIfAborted();
      throw classify(`${model.provider}:${model.name}`, deadline.aborted ? tooSlow : error, secrets);
    }
  });
}

function toolToFunction({ ref, description, schema: { $schema, ...parameters } }: Tool) {
  return {
    type: "function",
    function: { name: nameForModel(ref), description, parameters: { properties: {}, ...parameters } },
  };
}

const httpError = z.object({
  status: z.number(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});

function classify(model: string, error: unknown, secrets: Secrets): Error {
  // LangChain appends a link to its own troubleshooting page.
  const cause = clip(oneLine(secrets.mask(messageOf(error)).replace(/Troubleshooting URL:.*/s, "")), 400);
  const reason = phrase("modelFailed", model, cause.replace(/\.?$/, "."));
  const { status, headers } = httpError.safeParse(error).data ?? {};
  if (status === undefined || status >= 500 || [408, 409, 429].includes(status)) {
    return new TransientFault(reason, (Number(headers?.get("retry-after")) || 0) * SECOND);
  }
  if (status !== 404 && status !== 401) return setback(reason);
  return setback(phrase("both", reason, phrase(status === 404 ? "checkModelName" : "checkModelKey")));
}

const TOO_LONG = ["length", "max_tokens", "incomplete", "model_context_window_exceeded"];
const FILTERED = ["content_filter", "refusal"];

export function wasCutShort({ response_metadata: metadata }: AIMessage): Phrase | undefined {
  const stop = String(metadata.finish_reason ?? metadata.stop_reason ?? metadata.status);
  if (TOO_LONG.includes(stop)) return phrase("answerTooLong");
  return FILTERED.includes(stop) ? phrase("answerFiltered") : undefined;
}
