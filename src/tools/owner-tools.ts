// The tools as one person's run sees them. It is the only way to call a server or an API, so no call lacks an owner.
import type { JsonObject } from "../lib/json.ts";
import type { PersonalServers } from "./mcp/personal-servers.ts";
import type { Loan } from "./received/shelf.ts";
import { type CallOutcome, type Offer, parseRef, type Reader, unsent } from "./tool.ts";

/** What is the same for everyone. */
interface Shared {
  offer(server: string): Offer;
  call(ref: string, args: JsonObject, loan: Loan | undefined): Promise<CallOutcome>;
  fitToKeep(outcome: CallOutcome, reader: Reader): CallOutcome;
}

export class OwnerTools {
  /** What each `perPerson` server last offered the owner. A call goes to that account, or nowhere. */
  #own = new Map<string, Offer>();

  constructor(
    private readonly runId: string,
    private readonly shared: Shared,
    private readonly personal: PersonalServers,
  ) {}

  /** Those of these servers that act with the owner's account. */
  personalAmong(servers: string[]): string[] {
    return servers.filter((server) => this.personal.has(server));
  }

  /** Finds out what these servers offer the owner's accounts as they are now. */
  async refresh(servers: string[]): Promise<void> {
    const own = new Map<string, Offer>();
    for (const server of this.personalAmong(servers))
      own.set(server, await this.personal.offerTo({ runId: this.runId }, server));
    this.#own = own;
  }

  offer(server: string): Offer {
    const general = this.shared.offer(server);
    const own = this.#own.get(server);
    if ("reason" in general || !(own || general.isProvisional)) return general;
    if (!own) return { reason: `The server "${server}" has just changed.`, transient: true };
    return "reason" in own ? own : { ...own, reservedFor: general.reservedFor };
  }

  async call(ref: string, args: JsonObject, reader: Reader = "model", loan?: Loan): Promise<CallOutcome> {
    const { server, name } = parseRef(ref);
    const own = this.#own.get(server);
    if (!own) return this.shared.fitToKeep(await this.shared.call(ref, args, loan), reader);
    if ("reason" in own) return unsent(own.reason, { isAccountGone: !!own.login });
    const account = { runId: this.runId, server, accountId: own.account ?? "" };
    // Masked for steps too: once its owner has signed out, nothing could find their token in a stored result.
    return this.shared.fitToKeep(await this.personal.call(account, name, args, loan), "person");
  }
}
