// Feishu has no modals, so what is for one person alone goes to them as a message of its own.
import type { Host } from "../../src/cards/adapter.ts";
import type { Drawing } from "./card.ts";
import type { Chores } from "./chores.ts";
import type { Delivery } from "./delivery.ts";

export type Whisper = (message: {
  to: string;
  key: string;
  drawing: Drawing;
  subject?: string | undefined;
  under?: string | undefined;
}) => void;

export function createWhisper(host: Host, chores: Chores, delivery: Delivery): Whisper {
  return ({ to, key, drawing, subject, under }) =>
    chores.persist("send an answer", async () => {
      const ref = await delivery.post(to, drawing, key, under);
      if (subject) await host.handle(to, { kind: "shown", subject, ref });
    });
}
