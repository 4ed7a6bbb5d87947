// Shows a person what they asked to see: an Action or a letter in full, the pending list or the digest.

import { EditForm } from "../cards/forms/edit-form.ts";
import { argumentBlocks } from "../cards/layout/arguments.ts";
import { button, type Intent } from "../cards/layout/intent.ts";
import { maskArgs } from "../cards/layout/mask.ts";
import { pageOf } from "../cards/layout/pages.ts";
import { allValues } from "../cards/layout/values.ts";
import { skillTitle } from "../cards/layout/wording.ts";
import { fullActionCard } from "../cards/screens/action.ts";
import { actionButtons } from "../cards/screens/action-buttons.ts";
import { fullLetterCard, letterButtons } from "../cards/screens/letter.ts";
import type { Reply, Surface } from "../cards/seam/adapter.ts";
import type { Block, Button, Card } from "../cards/seam/card.ts";
import { attachmentsOf, getAttachment } from "../inbox/attachments.ts";
import { withOutlook } from "../inbox/outlook.ts";
import { type ActionView, getRunView } from "../inbox/views.ts";
import { isObject } from "../lib/json.ts";
import { askForPendingList, lookAtAction } from "../operations/actions.ts";
import { type AttachmentSource, askForAttachments } from "../operations/files.ts";
import { mayFollowUp } from "../operations/follow-ups.ts";
import { askForDigest, lookAtLetter, lookAtRun } from "../operations/letters.ts";
import { getRun } from "../runs/runs.ts";
import { fromJson } from "../store/tables/index.ts";
import { type CommandContext, done, textReply } from "./context.ts";

const LARGEST_DIFF_SHOWN = 100_000;
const INPUT_SHOWN = 10_000;

/** A page of an Action or a run (`show`), or of a letter (`open`). A run is shown as its letter is. */
export async function showInFull(ctx: CommandContext, intent: Intent, surface: Surface): Promise<Reply> {
  const { deps, person, actor, adapter, words } = ctx;
  const { verb, subject } = intent;
  const page = (card: Card, buttons: Button[]): Reply => ({
    kind: "card",
    card: pageOf(card, intent, adapter, words, buttons, surface),
    subject,
  });
  const isRun = subject.startsWith("r");
  if (verb === "show" && !isRun) {
    const reading = { config: deps.config(), reader: person, now: deps.clock.now() };
    const { action: stored, mayDecide } = await lookAtAction(deps, actor, subject);
    const action = maskArgs(await withOutlook(deps.store.db, stored, reading), deps.secrets);
    const card = fullActionCard(action, words, { mayDecide });
    card.blocks.push(...(await inputOf(ctx, action.runId)));
    if (action.attached)
      card.blocks.push(
        ...(await diffsOf(ctx, action.runId)),
        ...(await sendFiles(ctx, { actionId: action.id }, intent)),
      );
    return page(card, mayDecide ? actionButtons(action, words) : []);
  }
  const view = isRun
    ? await lookAtRun(deps, actor, subject)
    : await getRunView(deps.store.db, (await lookAtLetter(deps, actor, subject)).runId);
  if (isRun && view.run.endedAt === null && view.waiting.length === 0)
    return textReply(words.card.withDetail(skillTitle(view.run, words), words.runStatus[view.run.status]));
  const letter = fullLetterCard(view, words, deps.secrets);
  if (view.attachments.length > 0 && !isRun)
    letter.blocks.push(...(await sendFiles(ctx, { letterId: subject }, intent)));
  const { threadId } = view.run;
  return page(letter, [
    ...(view.letter?.person === person.id ? letterButtons(view, words) : []),
    ...((await mayFollowUp(deps, actor, threadId))
      ? [button(words.buttons.reply, "continue", threadId)]
      : []),
  ]);
}

/** What started the run, if it came from outside: a drafted reply cannot be judged without the mail that it answers. */
async function inputOf({ deps: { store, secrets }, words }: CommandContext, runId: string): Promise<Block[]> {
  const { inputIsEvent, input, sightings } = await getRun(store.db, runId);
  if (!inputIsEvent) return [];
  const event = fromJson(secrets.maskJson(input));
  const { blocks } = argumentBlocks(
    isObject(event) ? event : { [words.form.input]: event },
    INPUT_SHOWN,
    words,
  );
  return [{ kind: "heading", text: words.action.input(sightings) }, ...blocks];
}

/** Sends a run's attachments with the first page, and returns a note that says so. The local page has links instead. */
async function sendFiles(
  { deps, actor, adapter, words }: CommandContext,
  source: AttachmentSource,
  { page }: Intent,
): Promise<Block[]> {
  if (!adapter.files) return [];
  if (page === 0) await askForAttachments(deps, actor, source);
  return [{ kind: "note", text: words.files.sentToYou }];
}

/** Diffs are shown on the card itself, because a phone may not be able to open the file. */
async function diffsOf({ deps: { store, secrets } }: CommandContext, runId: string): Promise<Block[]> {
  const diffs = (await attachmentsOf(store.db, runId)).filter(
    ({ name, size }) => name.endsWith(".diff") && size <= LARGEST_DIFF_SHOWN,
  );
  const files = await Promise.all(diffs.map(({ number }) => getAttachment(store.db, runId, number)));
  return files.map(({ name, content }) => ({
    kind: "values",
    values: allValues({ [name]: secrets.mask(content.toString()) }),
  }));
}

export function editFormFor({ deps, adapter, words }: CommandContext, action: ActionView): EditForm {
  return new EditForm(action, { maxInputLength: adapter.maxInputLength, secrets: deps.secrets, words });
}

export async function sendInbox({ deps, actor, words }: CommandContext): Promise<Reply> {
  await askForPendingList(deps, actor);
  return done(words.commands.listSent);
}

export async function sendDigest({ deps, actor, words }: CommandContext): Promise<Reply> {
  if (await askForDigest(deps, actor)) return done(words.commands.digestSent);
  return textReply(words.commands.noDigest);
}
