import { formatDuration } from "../../lib/duration.ts";

export const clientsPhrases = {
  noOutcome: (client: string, ms: number) =>
    `${client} took the approval, and did not say within ${formatDuration(ms)} how the call went.`,
  outcomeCameLate: (client: string) => `${client} has now said how the call went.`,
  neverClaimed: (client: string, tool: string) =>
    `${client} never came back for its approval of ${tool}, so the call was not made.`,
  withdrawnByClient: (client: string) => `${client} no longer wants to make the call.`,
  clientSaysFailed: (client: string) => `${client} reports a failure.`,
};
