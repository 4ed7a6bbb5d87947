// Feishu has no modals, so what is for one person alone goes to them as a message of its own.
import { DeliveryError, type Host } from "../../src/cards/adapter.ts";
import { adapterWords } from "../../src/cards/adapter-words.ts";
import { type Drawing, drawWords } from "./card.ts";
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
      try {
        const ref = await delivery.postOnce(to, drawing, key, under);
        if (subject && ref) await host.handle(to, { kind: "shown", subject, ref });
      } catch (error) {
        // They are waiting for it, and would otherwise see nothing.
        if (error instanceof DeliveryError && error.fault === "refused") {
          const apology = drawWords(adapterWords(drawing.locale).couldNotOpen, drawing.locale);
          await delivery.postOnce(to, apology, key, under);
        }
        throw error;
      }
    });
}
