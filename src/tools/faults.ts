// The failures that say for certain what became of a request. After any other, it may have been carried out.
import { type Phrase, say } from "../words/phrase.ts";

/** It never left, or was refused before it was read. Sending it again cannot repeat anything. */
export class NotSent extends Error {}

export class SessionExpired extends NotSent {
  constructor(readonly answer: Refused) {
    super("its session has expired");
  }
}

export class LoginNeeded extends NotSent {
  constructor() {
    super("it needs a login");
  }
}

export class KeyRefused extends NotSent {
  constructor() {
    super("it refused the Authorization header (HTTP 401)");
  }
}

/** The server answered that it would not do it. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The login is good, but not for this. Only a person can grant more. */
export class ScopeNeeded extends Refused {
  constructor(readonly cure: Phrase) {
    super(403, say(cure));
  }
}

/** The server works, but its entry does not fit it. */
export class Misconfigured extends Error {}
