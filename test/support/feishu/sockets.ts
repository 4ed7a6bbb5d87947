// The long connection: pings, events and their acknowledgements.

import { WebSocketServer } from "ws";
import { CONTROL, DATA, decodeFrame, encodeFrame } from "./frames.ts";
import { VERIFICATION_TOKEN } from "./requests.ts";

const SERVICE = 7;
const DEADLINE_MS = 3_000;
const REDELIVERY_MS = [15_000, 5 * 60_000, 3_600_000, 6 * 3_600_000];

export class Sockets {
  origin = "";
  /** Set in HTTP mode, where it takes the place of the sockets. */
  post;
  /** Which of several sockets gets a delivery. */
  pick = (sockets) => sockets.at(-1);
  /** What becomes of a new socket before it is open. */
  handshake: "completes" | "drops" | "hangs" = "completes";
  readonly hanging = new Set();
  #tenant;
  #config;
  #server = new WebSocketServer({ noServer: true });
  #open = new Set();
  #muted = new WeakSet();
  #awaited = new Map();
  #lastEvent;
  #missed = [];

  constructor(tenant, pingSeconds) {
    this.#tenant = tenant;
    this.#config = { PingInterval: pingSeconds, ReconnectCount: -1, ReconnectInterval: 1, ReconnectNonce: 0 };
  }

  get count() {
    return this.#open.size;
  }

  get live() {
    return this.pick([...this.#open].filter((socket) => !this.#muted.has(socket)));
  }

  endpoint() {
    return {
      URL: `${this.origin}/ws/v2?fpid=1&device_id=9&service_id=${SERVICE}`,
      ClientConfig: this.#config,
    };
  }

  upgrade(request, stream, head) {
    if (this.handshake === "drops") return stream.destroy();
    if (this.handshake === "hangs") {
      this.hanging.add(stream.on("error", () => {}));
      return this.#tenant.changed();
    }
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      socket.on("message", (bytes) => this.#receive(socket, decodeFrame(bytes)));
      socket.on("error", () => socket.terminate());
      socket.on("close", () => {
        this.#open.delete(socket);
        for (const awaited of this.#awaited.values())
          if (awaited.socket === socket) awaited.settle(undefined);
        this.#tenant.changed();
      });
    });
  }

  drop() {
    for (const socket of this.#server.clients) socket.terminate();
    for (const stream of this.hanging) stream.destroy();
    this.hanging.clear();
    this.#open.clear();
  }

  mute() {
    for (const socket of this.#open) this.#muted.add(socket);
  }

  /** Resolves when the app has acknowledged the event. */
  async notify(type, event) {
    if (!this.#tenant.manifest.events.includes(type))
      throw new Error(`The app does not subscribe to ${type}`);
    this.#lastEvent = this.#envelope(type, event, this.#tenant.now());
    await this.redeliver();
  }

  async redeliver() {
    const sent = this.#lastEvent;
    if (!(await this.#deliver(sent, REDELIVERY_MS)))
      throw new Error(`The app did not acknowledge ${sent.header.event_type}`);
  }

  /** Sends again each event that was acknowledged late or never, if its time has come. Resolves with how many. */
  async redeliverDue() {
    const due = this.#missed.filter(({ dueAt }) => dueAt <= this.#tenant.now());
    this.#missed = this.#missed.filter((missed) => !due.includes(missed));
    for (const { sent, delaysMs } of due) await this.#deliver(sent, delaysMs);
    return due.length;
  }

  /** A message comes under a new event id each time. */
  async #deliver(sent, [delayMs, ...delaysMs]) {
    const { header, event } = sent;
    const { now } = this.#tenant;
    const sentAt = now();
    const envelope = event.message ? this.#envelope(header.event_type, event, header.create_time) : sent;
    const { promise, resolve } = deferred();
    await this.#send("event", envelope, resolve);
    const isAcknowledged = (await promise)?.code === 200;
    if (delayMs && (!isAcknowledged || now() - sentAt > DEADLINE_MS))
      this.#missed.push({ sent, dueAt: now() + delayMs, delaysMs });
    return isAcknowledged;
  }

  /** `onAnswer` runs the moment that the answer arrives, or with nothing if the socket closes first. */
  async callBack(event, onAnswer) {
    const type = "card.action.trigger";
    if (!this.#tenant.manifest.callbacks.includes(type)) throw new Error("Feishu shows error 200340");
    const { promise, resolve } = deferred();
    await this.#send(
      this.#tenant.shapes.pressFrame,
      this.#envelope(type, event, this.#tenant.now() * 1_000),
      (ack) =>
        resolve(
          onAnswer(ack?.code === 200 ? JSON.parse(Buffer.from(ack.data ?? "e30=", "base64")) : undefined),
        ),
    );
    return promise;
  }

  #envelope(event_type, event, time) {
    const header = {
      event_id: this.#tenant.newId("ev"),
      event_type,
      create_time: String(time),
      token: VERIFICATION_TOKEN,
      tenant_key: "tenant",
    };
    return { schema: "2.0", header, event };
  }

  async #send(type, envelope, onAck) {
    if (this.post) {
      onAck(await this.post(envelope));
      return this.#tenant.changed();
    }
    const socket =
      this.live ??
      (await this.#tenant.until(
        () => this.live,
        () => "the app to connect",
      ));
    const message_id = this.#tenant.newId("frame");
    this.#awaited.set(message_id, {
      socket,
      settle: (ack) => {
        this.#awaited.delete(message_id);
        onAck(ack);
        this.#tenant.changed();
      },
    });
    const bytes = Buffer.from(JSON.stringify(envelope));
    const sum = this.#tenant.shapes.framesPerEvent;
    const size = Math.ceil(bytes.length / sum);
    for (let seq = sum - 1; seq >= 0; seq--) {
      const headers = { type, message_id, sum: String(sum), seq: String(seq), trace_id: message_id };
      socket.send(
        encodeFrame({
          service: SERVICE,
          method: DATA,
          headers,
          payload: bytes.subarray(seq * size, (seq + 1) * size),
        }),
      );
    }
  }

  #receive(socket, { method, headers, payload }) {
    if (this.#muted.has(socket)) return;
    if (method === DATA) return this.#awaited.get(headers.message_id)?.settle(JSON.parse(payload));
    socket.send(
      encodeFrame({
        service: SERVICE,
        method: CONTROL,
        headers: { type: "pong" },
        payload: JSON.stringify(this.#config),
      }),
    );
    // The first ping shows that the app, too, takes the socket for open.
    this.#open.add(socket);
    this.#tenant.changed();
  }
}

function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
