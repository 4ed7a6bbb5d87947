// The ways in which work on a run stops early. Each is thrown where it is found, and handled in execute.ts.

import type { CapReached } from "../policy/caps.ts";
import type { Outcome } from "../runs/state.ts";
import type { LoginWanted } from "../tools/tool.ts";
import { type Phrase, say } from "../words/phrase.ts";

/** Ends the run from wherever it is thrown. */
export class RunOver extends Error {
  override readonly name: string = "RunOver";

  constructor(readonly outcome: Outcome) {
    super(say(outcome.reason ?? outcome.status));
  }
}

/** For when trying again would fail in the same way. */
export function runFailed(reason: Phrase): RunOver {
  return new RunOver({ status: "failed", reason });
}

/** For when a person may be able to fix the cause, and then retry from here. */
export function runParked(reason: Phrase): RunOver {
  return new RunOver({ status: "parked", reason });
}

/** For when a model or a server is at fault. The run is parked, and can go on by itself once that is mended. */
export function runHeldUp(reason: Phrase): RunOver {
  return new RunOver({ status: "parked", reason, isHeldUp: true });
}

export class AtCap extends Error {
  override readonly name = "AtCap";

  constructor(readonly cap: CapReached) {
    super(say(cap.reason));
  }
}

/** Something that waiting may cure. The run gives up its worker and is tried again. */
export class TransientFault extends Error {
  override readonly name = "TransientFault";

  constructor(
    readonly reason: Phrase,
    readonly retryAfterMs = 0,
  ) {
    super(say(reason));
  }
}

/** Another run holds paths that it needs. It is woken when its turn comes. */
export class WorktreeBusy extends Error {
  override readonly name = "WorktreeBusy";

  constructor(readonly reason: Phrase) {
    super(say(reason));
  }
}

/** The run's owner has to sign in to a server. It is woken when they have. */
export class NeedsLogin extends Error {
  override readonly name = "NeedsLogin";

  constructor(readonly login: LoginWanted) {
    super(`It needs a login to ${login.server}`);
  }
}

/** The service is stopping. The run goes back in the queue as it is. */
export class Draining extends Error {
  override readonly name = "Draining";
}
