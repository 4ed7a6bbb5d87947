// Each provider's client, loaded on first use. None retries, since a run that waits should give up its worker,
// and none is asked to stream, since the OpenAI client would then fetch a tokenizer from a third party.

import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { z } from "zod";
import type { Client } from "../../config/providers.ts";
import { tryParseJson } from "../../lib/json.ts";
import type { Model } from "../../policy/readiness.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { Tool } from "../../tools/tool.ts";

export interface Request {
  model: Model;
  messages: BaseMessage[];
  tools: Tool[];
  signal: AbortSignal;
}

// Without streaming, Anthropic's SDK refuses a limit much above this.
const LONGEST_ANSWER_TOKENS = 16_000;
/** Caches all up to the last message. OpenAI, Gemini and Ollama do so unasked. */
const CACHED = { cache_control: { type: "ephemeral" } } as const;

export const CLIENTS: Record<Client, (request: Request) => Promise<AIMessage>> = {
  async anthropic({ model: { name, access }, messages, tools, signal }) {
    const { ChatAnthropic } = await import("@langchain/anthropic");
    return new ChatAnthropic({
      model: name,
      apiKey: access.apiKey ?? "none",
      anthropicApiUrl: access.baseUrl,
      maxRetries: 0,
      maxTokens: LONGEST_ANSWER_TOKENS,
    }).invoke(messages, { tools: tools.map(asFunction), signal, ...CACHED });
  },

  async bedrock({ model: { name, access }, messages, tools, signal }) {
    const [{ ChatBedrockConverse }, { BedrockRuntimeClient }, { NodeHttpHandler }] = await Promise.all([
      import("@langchain/aws"),
      import("@aws-sdk/client-bedrock-runtime"),
      import("@smithy/node-http-handler"),
    ]);
    const { region, apiKey: token } = access;
    // Left to make its own, LangChain drops the endpoint. HTTP/1.1, because gateways seldom speak HTTP/2.
    const client = new BedrockRuntimeClient({
      region,
      endpoint: access.baseUrl,
      maxAttempts: 1,
      requestHandler: new NodeHttpHandler(),
      ...(token
        ? { authSchemePreference: ["httpBearerAuth"], token: { token } }
        : { credentials: access.credentials }),
    });
    // Other models refuse a request that has a cache point.
    const isRecentClaude = /claude-(?!v2|instant|3-(haiku|sonnet|opus|5-sonnet))/.test(name);
    const canCache = isRecentClaude || name.includes("amazon.nova");
    const maxTokens = isRecentClaude && !name.includes("claude-3-5") ? LONGEST_ANSWER_TOKENS : undefined;
    return new ChatBedrockConverse({ model: name, client, region, maxTokens, maxRetries: 0 })
      .bindTools(tools.map(asFunction))
      .invoke(messages, { signal, ...(canCache && CACHED) })
      .finally(() => client.destroy());
  },

  async google({ model: { name, access }, messages, tools, signal }) {
    const { ChatGoogleGenerativeAI } = await import("@langchain/google-genai");
    // `parameters` takes only a part of JSON Schema, and refuses the whole request for the rest.
    const functionDeclarations = tools
      .map(asFunction)
      .map(({ function: { parameters, ...rest } }) => ({ ...rest, parametersJsonSchema: parameters }));
    const { apiKey = "none", baseUrl } = access;
    return new ChatGoogleGenerativeAI({ model: name, apiKey, baseUrl, maxRetries: 0 }).invoke(messages, {
      tools: [{ functionDeclarations }],
      signal,
    });
  },

  async ollama({ model: { name, access }, messages, tools, signal }) {
    const { ChatOllama } = await import("@langchain/ollama");
    return new ChatOllama({
      model: name,
      baseUrl: access.baseUrl,
      headers: access.apiKey ? { Authorization: `Bearer ${access.apiKey}` } : undefined,
      // Its own default is small, and it drops what does not fit without a word.
      numCtx: access.contextWindow,
      // The client looks at its signal only between the pieces of an answer.
      fetch: (url, options) => fetch(url, { ...options, signal }),
      maxRetries: 0,
    })
      .bindTools(tools.map(asFunction))
      .invoke(messages, { signal });
  },

  async openai(request) {
    const { model, messages, tools, signal } = request;
    if (model.access.baseUrl) return chatCompletions(request, model.access.baseUrl);
    const { ChatOpenAI } = await import("@langchain/openai");
    // Left to choose, the Responses API goes strict, and then fills in every optional argument.
    return new ChatOpenAI({
      model: model.name,
      apiKey: model.access.apiKey,
      maxRetries: 0,
      supportsStrictToolCalling: false,
    })
      .bindTools(tools.map(asFunction))
      .invoke(messages, { signal });
  },

  openrouter(request) {
    const { name, access } = request.model;
    const baseUrl = access.baseUrl ?? "https://openrouter.ai/api/v1";
    return chatCompletions(request, baseUrl, name.startsWith("anthropic/") ? CACHED : {});
  },
};

async function chatCompletions(
  { model: { name, access }, messages, tools, signal }: Request,
  baseURL: string,
  modelKwargs = {},
): Promise<AIMessage> {
  const { ChatOpenAICompletions } = await import("@langchain/openai");
  const apiKey = access.apiKey ?? "none";
  return new ChatOpenAICompletions({
    model: name,
    apiKey,
    configuration: { baseURL, fetch: fetchWithTrueStatus },
    modelKwargs,
    maxRetries: 0,
  })
    .bindTools(tools.map(asFunction))
    .invoke(messages, { signal });
}

const errorInBody = z.object({
  error: z.object({ code: z.int().min(400).max(599).catch(502) }),
  choices: z.null().optional(),
});

/** A gateway that has already sent 200 puts its error in the body, where the client does not look. */
async function fetchWithTrueStatus(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  if (response.status !== 200) return response;
  const body = await response.text();
  const status = errorInBody.safeParse(tryParseJson(body)).data?.error.code ?? 200;
  return new Response(body, { status, headers: response.headers });
}

function asFunction({ ref, description, schema: { $schema, ...parameters } }: Tool) {
  const name = nameForModel(ref);
  return {
    type: "function" as const,
    // Bedrock refuses an empty description.
    function: { name, description: description || name, parameters: { properties: {}, ...parameters } },
  };
}
