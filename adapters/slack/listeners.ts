// Turns what people do in Slack into interactions for the host.
import type { App } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import type { z } from "zod";
import type { Host } from "../../src/cards/seam/adapter.ts";
import { readPress } from "./controls.ts";
import { decodeText } from "./decode.ts";
import { describe } from "./errors.ts";
import { FORM_CALLBACK, readValues } from "./form.ts";
import { NameBook } from "./names.ts";
import * as payloads from "./payloads.ts";
import { homeRef, messageRef } from "./refs.ts";
import { answerSubmission, ephemeral, openModal, replyToMessage, showAfterPress } from "./replies.ts";
import { cardToHome, cardToModal, INERT, textToHome } from "./surfaces.ts";
import { readDeleted, readTyped, toInteraction } from "./typed.ts";

export function addListeners(app: App, client: WebClient, host: Host, bot: payloads.Identity): void {
  const book = new NameBook(client);
  const logFailure = (error: unknown) => host.log("warn", `Could not reply in Slack: ${describe(error)}`);

  function read<Payload>(schema: z.ZodType<Payload>, body: unknown): Payload | undefined {
    const { data, error } = schema.safeParse(body);
    const fields = error?.issues.map(({ path }) => path.join("."));
    if (fields) host.log("warn", `Ignored a Slack payload without a valid ${fields.join(", ")}`);
    return data;
  }

  /** Bolt passes on interactions from any workspace. Those of one organisation share their people and their ids. */
  function admits(user: string, { team_id, enterprise_id }: payloads.Origin): boolean {
    const isOurs = [team_id, enterprise_id].some((id) => id && [bot.team_id, bot.enterprise_id].includes(id));
    if (!isOurs) host.log("warn", `Ignored ${user} of another Slack workspace, ${team_id}`);
    return isOurs;
  }

  function admitsSender({ user, team, enterprise }: payloads.Press | payloads.Submission): boolean {
    return admits(user.id, { team_id: user.team_id ?? team?.id, enterprise_id: enterprise?.id });
  }

  app.error(async (error) => logFailure(error.original ?? error));

  // Any name, so that an operator whose workspace already has an /intray can rename it in the manifest.
  app.command(/./, async ({ body, ack, respond }) => {
    const command = read(payloads.slashCommand, body);
    if (!command || !admits(command.user_id, command)) return ack();
    const reply = await host.handle(command.user_id, {
      kind: "command",
      text: decodeText(command.text),
      key: command.trigger_id,
      canOpenForm: true,
    });
    const message = replyToMessage(reply);
    await ack(message && ephemeral(message));
    if (reply.kind === "form") await openModal(client, command.trigger_id, reply, respond);
  });

  app.action({ type: "block_actions" }, async ({ body, ack, respond }) => {
    const press = read(payloads.press, body);
    const interaction = press && readPress(press);
    if (!press || !interaction || !admitsSender(press)) return ack();
    const reply = await host.handle(press.user.id, interaction);
    // Slack never sends a press again, so it is acknowledged only once it is stored. Until then Slack shows
    // the button as busy, and after three seconds as failed.
    await ack();
    await showAfterPress(client, press, reply, respond);
  });

  app.view({ type: "view_submission" }, async ({ body, ack }) => {
    const submission = read(payloads.submission, body);
    if (submission?.view.callback_id !== FORM_CALLBACK || !admitsSender(submission)) return ack();
    const { user, view } = submission;
    const reply = await host.handle(user.id, {
      kind: "submit",
      intent: view.private_metadata,
      values: readValues(submission),
      // A form that replaces another keeps its view's id, and only the hash tells them apart.
      key: `${view.id}:${view.hash}`,
    });
    const beneath = view.previous_view_id;
    if (reply.kind !== "card" || !reply.isStep || !beneath) return ack(answerSubmission(submission, reply));
    // The form closes, and the step that opened it gives way to the next. Otherwise old steps would pile up below.
    await ack();
    await client.views.update({ view_id: beneath, view: cardToModal(reply.card) });
  });

  // The replies to events are not awaited: the acknowledgement waits only until the host has the event.
  app.event(/^(message|app_mention)$/, async ({ body, event }) => {
    const deleted = readDeleted(event);
    if (deleted) return host.noteDeleted([deleted]);
    const typed = readTyped(event, bot.user_id);
    const origin = payloads.origin.safeParse(body).data;
    if (!typed || !origin) return;
    const { channel, user, user_team, thread_ts } = typed;
    if (!admits(user, user_team ? { team_id: user_team } : origin)) return;
    const reply = await host.handle(user, await toInteraction(typed, bot.user_id, client, book));
    const message = replyToMessage(reply);
    if (!message) return;
    const answer = { channel, thread_ts, ...message };
    if (!typed.isDirect) client.chat.postEphemeral({ ...answer, user }).catch(logFailure);
    else if (reply.kind !== "done") {
      const subject = reply.kind === "card" && reply.subject;
      client.chat
        .postMessage({ ...answer, ...INERT })
        .then(async ({ ts }) => {
          if (subject && ts)
            await host.handle(user, { kind: "shown", subject, ref: messageRef(channel, ts, thread_ts) });
        })
        .catch(logFailure);
    }
  });

  app.event("app_home_opened", async ({ body }) => {
    const opened = payloads.homeOpened.safeParse(body).data;
    if (!opened || !admits(opened.event.user, opened)) return;
    const { user } = opened.event;
    const reply = await host.handle(user, { kind: "open-pending", ref: homeRef(user) });
    if (reply.kind !== "text" && reply.kind !== "card") return;
    const view = reply.kind === "card" ? cardToHome(reply.card) : textToHome(reply.text);
    client.views.publish({ user_id: user, view }).catch(logFailure);
  });
}
