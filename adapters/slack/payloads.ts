// The parts of Slack's payloads that the adapter reads. Bolt's types promise fields that Slack leaves out.
import { z } from "zod";

const identified = z.object({ id: z.string() });
const option = z.object({ value: z.string() });

const inputState = z.object({
  type: z.string(),
  value: z.string().nullish(),
  selected_option: option.nullish(),
  selected_options: z.array(option).nullish(),
});

/** By block id, then by action id. */
const state = z.object({ values: z.record(z.string(), z.record(z.string(), inputState)) });

const action = z.object({ action_id: z.string(), block_id: z.string().optional() });

/** The workspace, and its Enterprise organisation if it has one. */
export const origin = z.object({ team_id: z.string(), enterprise_id: z.string().nullish() });

/** In a shared channel, `team` is the app's workspace, and only `user` names the person's. */
const interactive = z.object({
  user: z.object({ id: z.string(), team_id: z.string().optional() }),
  team: identified.nullish(),
  enterprise: identified.nullish(),
});

export const slashCommand = origin.extend({
  user_id: z.string(),
  trigger_id: z.string(),
  text: z.string().default(""),
});

export const press = interactive.extend({
  trigger_id: z.string(),
  actions: z.tuple([action], action),
  container: z.object({ is_ephemeral: z.boolean().optional(), channel_id: z.string().optional() }).optional(),
  message: z.object({ thread_ts: z.string().optional() }).optional(),
  state: state.optional(),
  view: z.object({ id: z.string(), type: z.string(), state: state.optional() }).optional(),
});

export const submission = interactive.extend({
  view: z.object({
    id: z.string(),
    hash: z.string(),
    /** The view beneath it, if it was pushed. */
    previous_view_id: z.string().nullish(),
    callback_id: z.string(),
    private_metadata: z.string(),
    state,
  }),
});

/** One that is hidden, or only linked, may have none of these. */
export const sharedFile = z.object({
  id: z.string().optional(),
  file_access: z.string().nullish(),
  name: z.string().nullish(),
  size: z.number().nullish(),
  url_private: z.string().nullish(),
  url_private_download: z.string().nullish(),
});

export const uploadTicket = z.object({ upload_url: z.string(), file_id: z.string() });

/** The same event announces the Messages tab, which this does not match. */
export const homeOpened = origin.extend({
  event: z.object({ tab: z.literal("home"), user: z.string() }),
});

export const identity = origin.extend({ user_id: z.string(), bot_id: z.string().optional() });

export const historyPage = z.object({
  messages: z.array(
    z.object({
      ts: z.string(),
      user: z.string().optional(),
      metadata: z.object({ event_payload: z.object({ key: z.unknown().optional() }).optional() }).optional(),
      blocks: z.array(z.object({ block_id: z.string().optional() })).optional(),
    }),
  ),
});

/** What Slack says about the socket itself. */
export const controlFrame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), num_connections: z.number().default(1) }),
  z.object({ type: z.literal("disconnect"), reason: z.string().default("no reason given") }),
]);

export type Origin = Partial<z.infer<typeof origin>>;
export type InputState = z.infer<typeof inputState>;
export type SharedFile = z.infer<typeof sharedFile>;
export type Press = z.infer<typeof press>;
export type Submission = z.infer<typeof submission>;
export type Identity = z.infer<typeof identity>;
export type ControlFrame = z.infer<typeof controlFrame>;
