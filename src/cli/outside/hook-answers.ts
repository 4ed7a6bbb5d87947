// What the hook tells a coding agent before a call, and through it the model.
import type { JsonObject } from "../../lib/json.ts";
import type { Ask } from "./answers.ts";
import type { HookKind } from "./hook-settings.ts";

const answer = (fields: JsonObject): JsonObject => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", ...fields },
});

export const DEFER = answer({ permissionDecision: "defer" });

export const ONE_DEFERRED_ALREADY = answer({
  permissionDecision: "deny",
  permissionDecisionReason:
    "This call was not made, because another call of the same turn was waiting for a person. Make it again if it is still needed.",
});

export function allow(kind: HookKind, ask?: Ask): JsonObject {
  // Neither agent tells its model of an edit, and the model would go on as if its own call had been made.
  const context = [
    ask?.edited &&
      `A person edited this call in Intray before approving it. Do not undo the edit. The call is made with these arguments in place of yours: ${JSON.stringify(ask.args)}`,
    ask?.message && `The person who approved it wrote: ${ask.message}`,
  ].filter(Boolean);
  return answer({
    // Codex takes "allow" only with an edit, and otherwise counts it as the hook's failure.
    ...((ask?.edited || kind !== "codex") && { permissionDecision: "allow" }),
    ...(ask?.edited && { updatedInput: ask.args }),
    ...(context.length > 0 && { additionalContext: context.join("\n") }),
  });
}

export function deny(ask: Ask): JsonObject {
  return answer({ permissionDecision: "deny", permissionDecisionReason: whyDenied(ask) });
}

function whyDenied({ status, message }: Ask): string {
  const said = message ? ` The reason given: ${message}` : "";
  switch (status) {
    case "rejected":
      return `This call was rejected in Intray, and was not made. Do not try to do the same in another way.${said}`;
    case "expired":
      return `Nobody decided on this call in Intray before it expired, so it was not made.${said}`;
    case "withdrawn":
      return `The request for this call was withdrawn in Intray, so it was not made.${said}`;
    case "pending":
      return "Nobody decided on this call in Intray in the time that it could wait, so it was not made.";
    case "approved":
      return "Intray's approval of this call has been used already, so it was not made again. Check whether it took effect.";
  }
}

/** For the model, which should neither take the call for made nor look for a way round. */
export function blocked(cause: string): string {
  return `This call was blocked, and was not made, because Intray could not approve it. ${cause} Do not work around this. Say so in your last message.`;
}
