// Finds out who is at the terminal: whoever sends the bot a code that only the terminal shows.
import { randomInt } from "node:crypto";
import { MINUTE } from "../../lib/clock.ts";
import type { Listener } from "./listener.ts";
import type { Terminal } from "./terminal.ts";

/** None that is easily read as another. */
const ALPHABET = "ACDEFHJKMNPRTWXY3479";
const LIFE_MINUTES = 5;

const PAIRED = "Paired. Go back to the terminal.\n配对成功，请回到终端。";
const WRONG =
  "Intray is being set up, and that is not the code it shows.\nIntray 正在设置中，这不是终端上显示的配对码。";

/** Returns the person's address on the platform. */
export async function pair(
  terminal: Terminal,
  listener: Listener,
  directions: string,
  whyNoMessage: string[],
): Promise<string> {
  const words = terminal.words.pairing;
  for (;;) {
    const code = `${randomGroup()} ${randomGroup()}`;
    let gotOtherMessages = false;
    const sender = new Promise<string>((resolve) => {
      listener.answer = (from, interaction) => {
        if (interaction.kind !== "command") return undefined;
        if (bare(interaction.text) !== bare(code)) {
          gotOtherMessages = true;
          return { kind: "text", text: WRONG };
        }
        listener.answer = undefined;
        resolve(from);
        return { kind: "text", text: PAIRED };
      };
    });
    terminal.say("step", words.send(directions), "", `    ${code}`, "", words.makesAdmin);
    terminal.say("info", words.waiting(LIFE_MINUTES));
    const address = await terminal.wait(LIFE_MINUTES * MINUTE, () => sender);
    listener.answer = undefined;
    if (address) return address;

    const causes = gotOtherMessages ? [words.otherMessages] : whyNoMessage;
    terminal.say("error", words.missed, ...listener.explain(terminal, causes));
    await terminal.tryAgain();
  }
}

function randomGroup(): string {
  return Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** Text copied from a terminal may arrive formatted as code. */
function bare(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\s`*_.。-]/g, "")
    .toUpperCase();
}
