// A server together with the sandbox that it runs in, if it is a program.
import type { Home } from "../../config/home.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { Loan } from "../received/shelf.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import type { CallOutcome } from "../tool.ts";
import type { Launch } from "./launch.ts";
import { isPerPerson, type Values, withValues } from "./per-person.ts";
import { McpServer, type ServerDeps } from "./server.ts";

export interface HostDeps extends ServerDeps {
  home: Home;
  specFiles(): string[];
}

export class HostedServer {
  readonly server: McpServer;
  readonly #sandbox: Sandbox | undefined;

  /** Starts it. `values` are one person's, for a server that is `perPerson`. */
  constructor(name: string, launch: Launch, deps: HostDeps, values: Values = {}) {
    // The sandbox shows what the entry names, and never a path that a person gives as a value.
    if (!("url" in launch))
      this.#sandbox = new Sandbox(deps.home, {
        named: [...launch.args, ...Object.values(launch.env)],
        specFiles: deps.specFiles,
        isPersonal: isPerPerson(launch),
      });
    const filled = isPerPerson(launch) ? withValues(launch, values) : launch;
    this.server = new McpServer(name, filled, { ...deps, sandbox: this.#sandbox });
  }

  call(tool: string, args: JsonObject, loan: Loan | undefined): Promise<CallOutcome> {
    const { server } = this;
    const sandbox = this.#sandbox;
    if (!sandbox) return server.call(tool, args);
    // Without a sandbox all servers share one shelf. Only the files server waits its turn at it, so that one slow server
    // does not hold up the rest: any other could read the originals anyway.
    const isInvolved = sandbox.isConfined || loan?.folders || server.name === "files";
    return sandbox.during(isInvolved ? loan : undefined, () => {
      if (sandbox.isOutdated(loan)) server.restart();
      return server.call(tool, args);
    });
  }

  /** Cuts off any call that is under way. */
  async stop(): Promise<void> {
    await this.server.stop();
    this.#sandbox?.close();
  }
}
