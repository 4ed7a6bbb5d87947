// The state of one Slack workspace, and the rules that hold however the app reaches it.
import { checkMessage, checkView, Refusal } from "./block-kit.ts";
import { Files } from "./files.ts";

export const TEAM = "T_INTRAY";
export const BOT = { user_id: "U_BOT", bot_id: "B_BOT" };
export const DEADLINE_MS = 3_000;

const RESPONSE_URL_USES = 5;
const RESPONSE_URL_LIFE_MS = 30 * 60_000;
const MODAL_STACK_LIMIT = 3;
const PATIENCE_MS = 20_000;

export class Workspace {
  now: () => number;
  enterprise: string | undefined;
  origin = "";
  refusals: string[] = [];
  files = new Files(this);
  #members = new Map();
  #triggers = new Map();
  #responseUrls = new Map();
  #watchers = new Set<() => void>();
  #serial = 0;
  #lastMicros = 0;

  constructor(now: () => number, enterprise?: string) {
    this.now = now;
    this.enterprise = enterprise;
  }

  nextId(prefix) {
    return `${prefix}${String(++this.#serial).padStart(6, "0")}`;
  }

  /** Anyone with a member's kind of id exists, so the app may write to them before a test names them. */
  member(id) {
    if (!/^[UW]\w+$/.test(id ?? "") && !this.#members.has(id)) throw new Refusal("user_not_found");
    if (!this.#members.has(id)) {
      const channel = `D${id.slice(1)}`;
      this.#members.set(id, { id, channel, messages: [], ephemerals: [], modals: [], isActive: true });
    }
    return this.#members.get(id);
  }

  /** A channel that the bot is in. It holds messages as a member's conversation does. */
  addChannel(id) {
    if (this.#members.has(id)) return;
    const type = id.startsWith("G") ? "private_channel" : "public_channel";
    const details = { type, name: id.toLowerCase(), members: [] };
    this.#members.set(id, {
      id,
      channel: id,
      messages: [],
      ephemerals: [],
      modals: [],
      isActive: true,
      ...details,
    });
  }

  get channels() {
    return [...this.#members.values()].filter(({ id, channel }) => id === channel);
  }

  memberIn(channel) {
    const likely = this.#members.get(`U${channel?.slice(1)}`);
    const member =
      likely?.channel === channel
        ? likely
        : [...this.#members.values()].find((other) => other.channel === channel);
    if (!member) throw new Refusal("channel_not_found");
    return member;
  }

  addMessage(member, fields) {
    const message = { ...fields, type: "message", channel: member.channel, ts: this.#nextTs(), edits: 0 };
    message.versions = [{ at: this.now(), body: fields.blocks ?? fields.text }];
    member.messages.push(message);
    return message;
  }

  addEphemeral(member, content) {
    checkMessage(content);
    const blocks = this.withBlockIds(content.blocks);
    member.ephemerals.push({
      ...content,
      blocks,
      channel: member.channel,
      ts: this.#nextTs(),
      isEphemeral: true,
    });
  }

  /** Slack names each block that the app did not. */
  withBlockIds(blocks) {
    return blocks?.map((block) => ({ block_id: this.nextId("b"), ...block }));
  }

  makeView(view, type, id = this.nextId("V")) {
    checkView(view, type);
    const blocks = this.withBlockIds(view.blocks);
    return { callback_id: "", private_metadata: "", ...view, blocks, id, hash: this.nextId("h") };
  }

  pushModal(member, view) {
    if (member.modals.length === 0) throw new Refusal("not_found");
    if (member.modals.length >= MODAL_STACK_LIMIT) throw new Refusal("push_limit_reached");
    member.modals.push(this.makeView(view, "modal"));
    return member.modals.at(-1);
  }

  updateModal(id, view, hash) {
    const member = [...this.#members.values()].find(({ modals }) => modals.some((modal) => modal.id === id));
    if (!member) throw new Refusal("not_found");
    const index = member.modals.findIndex((modal) => modal.id === id);
    if (hash && hash !== member.modals[index].hash) throw new Refusal("hash_conflict");
    member.modals[index] = this.makeView(view, "modal", id);
    return member.modals[index];
  }

  issueTrigger(member) {
    const id = this.nextId("trigger.");
    this.#triggers.set(id, { member, issuedAt: this.now(), isSpent: false });
    return id;
  }

  spendTrigger(id) {
    const trigger = this.#triggers.get(id);
    if (!trigger) throw new Refusal("invalid_trigger_id");
    if (trigger.isSpent) throw new Refusal("exchanged_trigger_id");
    if (this.now() - trigger.issuedAt > DEADLINE_MS) throw new Refusal("expired_trigger_id");
    trigger.isSpent = true;
    return trigger.member;
  }

  issueResponseUrl(member) {
    const path = `/respond/${this.nextId("r")}`;
    this.#responseUrls.set(path, { member, issuedAt: this.now(), uses: 0 });
    return this.origin + path;
  }

  respond(path, content) {
    const url = this.#responseUrls.get(path);
    if (!url || this.now() - url.issuedAt > RESPONSE_URL_LIFE_MS) throw new Refusal("expired_url");
    if (++url.uses > RESPONSE_URL_USES) throw new Refusal("used_url");
    // Slack would take these, and then overwrite the card or show the reply to a whole channel.
    if (content.replace_original !== false) throw new Refusal("would_replace_original");
    if (content.response_type === "in_channel") throw new Refusal("would_be_public");
    this.addEphemeral(url.member, content);
  }

  /** Runs `action`. If Slack would refuse it, records that and returns the Refusal. */
  judge(what, action) {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusals.push(`${what}: ${error.message}`);
      return error;
    } finally {
      this.changed();
    }
  }

  changed() {
    for (const watcher of [...this.#watchers]) watcher();
  }

  /** Resolves with the first truthy value of `look`, which is tried again after every change. */
  until(look, describeWait) {
    return new Promise((resolve, reject) => {
      const giveUp = setTimeout(() => {
        this.#watchers.delete(watcher);
        reject(
          new Error(`Gave up waiting for ${describeWait()}\nRefusals: ${JSON.stringify(this.refusals)}`),
        );
      }, PATIENCE_MS).unref();
      const watcher = () => {
        const found = look();
        if (!found) return;
        clearTimeout(giveUp);
        this.#watchers.delete(watcher);
        resolve(found);
      };
      this.#watchers.add(watcher);
      watcher();
    });
  }

  #nextTs() {
    this.#lastMicros = Math.max(this.#lastMicros + 1, Math.floor(this.now()) * 1000);
    return `${Math.floor(this.#lastMicros / 1e6)}.${String(this.#lastMicros % 1e6).padStart(6, "0")}`;
  }
}
