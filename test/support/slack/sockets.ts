// Slack's end of Socket Mode: it greets, delivers envelopes, and holds the app to the acknowledgement deadline.
import { WebSocketServer } from "ws";
import { DEADLINE_MS, TEAM } from "./workspace.ts";

export class Sockets {
  /** While false, new sockets are accepted but never greeted. */
  greets = true;
  /** Set in HTTP mode, where it takes the place of the sockets. */
  post;
  /** Which of several sockets gets a delivery. */
  pick = (sockets) => sockets.at(-1);
  #workspace;
  #subscriptions;
  #server = new WebSocketServer({ noServer: true, autoPong: false });
  #tickets = new Set();
  #greeted = [];
  #retiring = new Set();
  #muted = new WeakSet();
  #unacknowledged = new Map();
  #eventsToRetry = [];
  #lastFromPerson;

  constructor(workspace, manifest) {
    this.#workspace = workspace;
    this.#subscriptions = manifest.settings.event_subscriptions.bot_events;
  }

  get count() {
    return this.#server.clients.size;
  }

  get isConnected() {
    return this.#greeted.some((socket) => !this.#retiring.has(socket) && !this.#muted.has(socket));
  }

  issueUrl() {
    const ticket = `/link/${this.#workspace.nextId("ticket")}`;
    this.#tickets.add(ticket);
    return this.#workspace.origin.replace("http", "ws") + ticket;
  }

  upgrade(request, stream, head) {
    if (!this.#tickets.delete(request.url)) return stream.destroy();
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      socket.on("error", () => socket.terminate());
      socket.on("close", () => this.#forget(socket));
      socket.on("ping", (data) => this.#muted.has(socket) || socket.pong(data));
      socket.on("message", (data) => this.#acknowledge(JSON.parse(String(data))));
      if (this.greets) this.#greet(socket);
      this.#workspace.changed();
    });
  }

  /** A command, press or submission. Resolves with the acknowledgement's payload; Slack never sends it again. */
  async interact(type, payload) {
    if (this.#greeted.length === 0 && !this.post)
      throw new Error("Slack shows an error: the app is not connected");
    this.#lastFromPerson = { type, payload };
    const outcome = await this.#deliver({ type, payload, accepts_response_payload: true });
    if (outcome.failure) throw new Error(`Slack shows an error: ${outcome.failure}`);
    return outcome.payload;
  }

  /** An event. If the app is away or does not acknowledge it, it comes again on the next connection. */
  async notify(event, origin = { team: TEAM }) {
    if (!this.#isSubscribed(event)) return;
    const envelope = this.#eventEnvelope(event, origin);
    this.#lastFromPerson = envelope;
    await this.#deliverEvent(envelope);
  }

  /** The bot's own post or edit. A test's clock may leap while it travels, so it has no deadline. */
  echo(event) {
    if (!this.#isSubscribed(event)) return;
    const envelope_id = this.#workspace.nextId("echo");
    this.sendFrame(JSON.stringify({ envelope_id, ...this.#eventEnvelope(event, { team: TEAM }) }));
  }

  async redeliver() {
    const outcome = await this.#deliver({
      ...this.#lastFromPerson,
      retry_attempt: 1,
      retry_reason: "timeout",
    });
    return outcome.payload;
  }

  sendFrame(frame) {
    this.pick(this.#greeted)?.send(frame);
  }

  /** Warns each socket, and retires it once its replacement has connected. */
  refresh() {
    for (const socket of this.#greeted) {
      this.#retiring.add(socket);
      socket.send(JSON.stringify({ type: "disconnect", reason: "warning" }));
    }
  }

  drop() {
    for (const socket of this.#server.clients) {
      socket.terminate();
      this.#forget(socket);
    }
  }

  mute() {
    for (const socket of this.#greeted) this.#muted.add(socket);
  }

  #greet(socket) {
    this.#greeted.push(socket);
    socket.send(JSON.stringify({ type: "hello", num_connections: this.#greeted.length }));
    for (const old of this.#retiring)
      old.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    for (const envelope of this.#eventsToRetry.splice(0)) void this.#deliverEvent(envelope);
  }

  #forget(socket) {
    this.#greeted = this.#greeted.filter((other) => other !== socket);
    this.#retiring.delete(socket);
    for (const [id, waiting] of this.#unacknowledged) {
      if (waiting.socket === socket) this.#settle(id, { failure: "the app went away" });
    }
    this.#workspace.changed();
  }

  #isSubscribed({ type }) {
    return this.#subscriptions.includes(type === "message" ? "message.im" : type);
  }

  #eventEnvelope(event, { team: team_id, enterprise: enterprise_id }) {
    const payload = {
      type: "event_callback",
      team_id,
      enterprise_id,
      event_id: this.#workspace.nextId("Ev"),
      event,
    };
    return { type: "events_api", payload, retry_attempt: 0, retry_reason: "" };
  }

  async #deliverEvent(envelope) {
    const isLost = (this.#greeted.length === 0 && !this.post) || (await this.#deliver(envelope)).failure;
    if (isLost) this.#eventsToRetry.push({ ...envelope, retry_attempt: envelope.retry_attempt + 1 });
  }

  async #deliver(envelope) {
    if (this.post) return this.post(envelope);
    const socket = this.pick(this.#greeted);
    const id = this.#workspace.nextId("envelope");
    const waiting = { socket, type: envelope.type, sentAt: this.#workspace.now(), outcome: undefined };
    this.#unacknowledged.set(id, waiting);
    socket.send(JSON.stringify({ envelope_id: id, ...envelope }));
    return this.#workspace.until(
      () => waiting.outcome,
      () => `the app to acknowledge ${JSON.stringify(envelope.payload).slice(0, 200)}`,
    );
  }

  #acknowledge({ envelope_id, payload = {} }) {
    const waiting = this.#unacknowledged.get(envelope_id);
    if (!waiting) return;
    const isLate = this.#workspace.now() - waiting.sentAt > DEADLINE_MS;
    if (isLate) this.#workspace.refusals.push(`${waiting.type}: late_ack`);
    this.#settle(envelope_id, isLate ? { failure: "the app answered too late" } : { payload });
  }

  #settle(id, outcome) {
    this.#unacknowledged.get(id).outcome = outcome;
    this.#unacknowledged.delete(id);
    this.#workspace.changed();
  }
}
