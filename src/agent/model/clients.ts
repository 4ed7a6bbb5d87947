// Each provider's client, loaded on first use. None retries, since a run that waits should give up its worker,
// and none is asked to stream, since the OpenAI client would then fetch a tokenizer from a third party.
import type { Client } from "../../config/providers.ts";
import type { Ask } from "./clients/client.ts";

export const CLIENTS: Record<Client, () => Promise<Ask>> = {
  anthropic: async () => (await import("./clients/anthropic.ts")).askAnthropic,
  bedrock: async () => (await import("./clients/bedrock.ts")).askBedrock,
  google: async () => (await import("./clients/google.ts")).askGoogle,
  ollama: async () => (await import("./clients/ollama.ts")).askOllama,
  openai: async () => (await import("./clients/openai.ts")).askOpenAi,
  openrouter: async () => (await import("./clients/openai.ts")).askOpenRouter,
};
