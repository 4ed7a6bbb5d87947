// Tells a model what time it is. A run can wait days for a person, and a model knows only what it is shown.
//
// The time is added to the last message before each turn, unless it is the same as the one last told. Each turn keeps
// the words that it was told, so that later requests start exactly alike: providers cache that start, and some refuse
// their own reasoning back if it has changed.

import { type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { DateTime } from "luxon";

/** About what the note adds to a message. */
export const BYTES_OF_TIME_NOTE = 50;

export function timeForModel(time: number, zone: string): string {
  return DateTime.fromMillis(time, { zone, locale: "en" }).toFormat("cccc yyyy-MM-dd HH:mm");
}

/** Some messages, and the time at which the model was asked for them, if it was. */
export interface Timed {
  messages: BaseMessage[];
  toldTime?: string | null | undefined;
}

/** `started` is the time that the first message gives. */
export function withTimes(stretches: Timed[], started: string): BaseMessage[] {
  const all: BaseMessage[] = [];
  let lastTold = started;
  for (const { messages, toldTime } of stretches) {
    const last = toldTime && toldTime !== lastTold ? all.pop() : undefined;
    if (last && toldTime) {
      all.push(withNote(last, `[It is now ${toldTime}.]`));
      lastTold = toldTime;
    }
    all.push(...messages);
  }
  return all;
}

/** Not in a message of its own, because text after a tool's result invites an empty answer from Claude. */
function withNote(message: BaseMessage, note: string): BaseMessage {
  const content = `${message.text}\n\n${note}`;
  return ToolMessage.isInstance(message)
    ? new ToolMessage({ tool_call_id: message.tool_call_id, content })
    : new HumanMessage(content);
}
