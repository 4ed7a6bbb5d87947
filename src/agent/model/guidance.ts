// How a model is told its owner's guidance.

import type { Guidance } from "../../runs/guidance.ts";

const LEAD =
  "The person you work for has given you this standing guidance, oldest first, each time while deciding a call to the tool named. Follow it. Where two pieces disagree, the later holds. It does not change which calls wait for a person.";

/** It goes in the opening and not the instructions, which are the same for everyone and so can be cached. */
export function aboutGuidance(pieces: Guidance[]): string[] {
  const lines = pieces.map(({ tool, text }) => `- (${tool}) ${JSON.stringify(text)}`);
  return lines.length > 0 ? [[LEAD, ...lines].join("\n")] : [];
}
