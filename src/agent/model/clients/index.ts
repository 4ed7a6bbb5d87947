// Each provider's client, whose SDK is loaded on first use. None retries, since a run that waits should give up its
// worker, and none is asked to stream, since the OpenAI client would then fetch a tokenizer from a third party.
import type { Client } from "../../../config/providers.ts";
import { askAnthropic } from "./anthropic.ts";
import { askBedrock } from "./bedrock.ts";
import type { Ask } from "./client.ts";
import { askGoogle } from "./google.ts";
import { askOllama } from "./ollama.ts";
import { askOpenAi, askOpenRouter } from "./openai.ts";

export const CLIENTS: Record<Client, Ask> = {
  anthropic: askAnthropic,
  bedrock: askBedrock,
  google: askGoogle,
  ollama: askOllama,
  openai: askOpenAi,
  openrouter: askOpenRouter,
};
