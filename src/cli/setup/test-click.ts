// Proves the whole way round: a card goes out, and its button comes back.
import { randomUUID } from "node:crypto";
import type { Button, Card } from "../../cards/seam/card.ts";
import { MINUTE } from "../../lib/clock.ts";
import { check } from "./guide.ts";
import { SETUP_WORDS } from "./language.ts";
import type { Listener } from "./listener.ts";
import type { Admin } from "./person.ts";
import type { Terminal } from "./terminal.ts";

const TIMEOUT_MS = 2 * MINUTE;

/** Returns whether the click arrived before the person gave up. */
export async function testClick(
  terminal: Terminal,
  listener: Listener,
  { address, locale }: Admin,
  whyNoClick: string[],
): Promise<boolean> {
  const { adapter } = listener;
  const words = SETUP_WORDS[locale].card;
  const { click } = terminal.words;
  const button: Button = { label: words.button, intent: `setup:${randomUUID()}`, style: "primary" };
  const card = (text: string, buttons?: Button[]): Card => ({
    title: words.title,
    tone: buttons ? "plain" : "good",
    summary: text,
    locale,
    blocks: [
      { kind: "text", spans: [{ text }] },
      ...(buttons ? [{ kind: "buttons" as const, buttons }] : []),
    ],
  });

  // Listened for throughout, since people try the button again while they mend the cause.
  const clicked = new Promise<true>((resolve) => {
    listener.answer = (from, interaction) => {
      if (interaction.kind !== "press" || interaction.intent !== button.intent) return undefined;
      if (from !== address) return { kind: "text", text: words.notYours };
      resolve(true);
      return { kind: "done", text: words.done };
    };
  });

  const key = randomUUID();
  const post = () => check(terminal, () => adapter.post(address, card(words.ask, [button]), key));
  let posted = await post();
  while (!posted) {
    await terminal.tryAgain();
    posted = await post();
  }
  const ref = posted.result;

  do {
    terminal.say("step", click.press(words.button));
    terminal.say("info", click.waiting);
    if (await terminal.wait(TIMEOUT_MS, () => clicked)) {
      terminal.say("success", click.arrived);
      await check(terminal, () => adapter.update(ref, card(words.done)));
      return true;
    }
    terminal.say("error", click.missed, ...listener.explain(terminal, whyNoClick), click.typeInstead);
  } while (await terminal.confirm(terminal.words.tryAgain));
  return false;
}
