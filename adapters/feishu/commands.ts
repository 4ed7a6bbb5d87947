// Typed messages and the bot menu.
import type { Host, Reply } from "../../src/cards/seam/adapter.ts";
import type { Api } from "./api.ts";
import { type Drawing, drawCard, drawWords } from "./card.ts";
import type { Command } from "./events.ts";
import { toSentFile } from "./files.ts";
import { drawForm } from "./form.ts";
import type { PrivateReply } from "./private-reply.ts";

/** Resolves once the host has the command, so that the acknowledgement does not wait for the reply. */
export async function takeCommand(
  command: Command,
  host: Host,
  replyPrivately: PrivateReply,
  api: Api,
): Promise<void> {
  const { from, key, text, under, resources = [], enclosed, neighbours, edit } = command;
  const files = resources.map((resource) => toSentFile(api, resource));
  const reply = await host.handle(
    from,
    text === undefined && files.length === 0 && !enclosed && !neighbours?.isBundle
      ? { kind: "unreadable" }
      : {
          kind: "command",
          text: text ?? "",
          key,
          canOpenForm: true,
          under,
          enclosed,
          neighbours,
          edit,
          ...(files.length > 0 && { files }),
        },
  );
  const drawing = draw(reply);
  if (!drawing) return;
  const subject = reply.kind === "card" ? reply.subject : undefined;
  // Feishu would drop the answer to an edit as a repeat, if it had the key of the first answer.
  replyPrivately({ to: from, key: edit ? `${key} ${text}` : key, drawing, subject, under: under && key });
}

function draw(reply: Reply): Drawing | undefined {
  if (reply.kind === "card") return drawCard(reply.card, "view");
  if (reply.kind === "form") return drawForm(reply.form);
  return reply.kind === "text" ? drawWords(reply.text) : undefined;
}
