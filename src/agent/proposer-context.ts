// All that a model or a skill's steps need in order to propose a turn. It can describe tools, and has no way to call
// one or to write to the store. A worker's run adds those (run-context.ts), and a replay does not (replay/).

import type { Catalogue } from "../catalogue/catalogue.ts";
import { grantedTools, offerTo, type Servers } from "../catalogue/readiness.ts";
import type { CurrentConfig } from "../config/config.ts";
import type { Clock } from "../lib/clock.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Diagnosis } from "../lifecycle/lasting-faults.ts";
import type { Turn } from "../runs/ledger.ts";
import type { Prompt } from "../runs/prompts.ts";
import type { Skill } from "../skills/skill.ts";
import type { Store } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { DELEGATE } from "../tools/builtins/delegate.ts";
import { skillFilesIn } from "../tools/builtins/read-skill-file.ts";
import type { Desk } from "../tools/concierge/desk.ts";
import { withScripts } from "../tools/scripts.ts";
import { type Image, type LoginWanted, parseRef, type Tool } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";
import type { Situation } from "./proposal.ts";
import { NeedsLogin, runHeldUp, runParked, TransientFault } from "./stops.ts";

export interface ProposerDeps {
  store: Pick<Store, "db">;
  catalogue: Catalogue;
  desk: Desk;
  config: CurrentConfig;
  clock: Clock;
  secrets: Secrets;
}

export abstract class ProposerContext {
  abstract readonly deps: ProposerDeps;
  abstract readonly run: RunRow;
  abstract readonly skill: Skill;
  abstract readonly signal: AbortSignal;
  /** What the servers and APIs offer its owner. */
  abstract readonly toolbox: Servers;
  #skillFiles: string[] | undefined;

  /** The time that a model is told at this step. */
  abstract timeOfStep(): number;
  /** The images in the results of a turn's calls. */
  abstract imagesOf(turn: Turn | undefined): Promise<Image[]>;
  /** Told that the model has answered, or with a `fault` that it is unwell. */
  abstract noteModelHealth(name: string, fault?: Diagnosis): Promise<void>;

  /** Told before each request to a model. Only a run that is stored has any use for it. */
  async noteRequest(_model: string, _prompt: Prompt, _situation: Situation): Promise<void> {}

  /** The servers and APIs whose tools its skill is granted. */
  get servers(): string[] {
    return [...new Set(this.skill.tools.flatMap((pattern) => parseRef(pattern).server || []))];
  }

  /** Parks the run if its owner may not use its skill. It can be retried once they may. */
  requireAccess(): void {
    const barred = this.deps.catalogue.whyBarred(this.skill, this.run);
    if (barred) throw runParked(barred);
  }

  get skillFiles(): string[] {
    this.#skillFiles ??= skillFilesIn(this.#folder);
    return this.#skillFiles;
  }

  /** The skill's tools as the servers offer them now. */
  tools(): Tool[] {
    const granted = grantedTools(this.skill, this.toolbox, this.deps.config(), this.#folder);
    if ("tools" in granted) return granted.tools.flatMap((tool) => this.#forOwner(tool) ?? []);
    if (granted.login) this.#awaitLogin(granted.login);
    throw granted.transient ? new TransientFault(granted.reason) : runHeldUp(granted.reason);
  }

  /** Needs only the tool's own server, and waits for it whatever the cause: a person may have approved the call. */
  tool(ref: string): Tool {
    const offer = offerTo(this.skill, parseRef(ref).server, this.toolbox, this.deps.config());
    if ("reason" in offer && offer.login) this.#awaitLogin(offer.login);
    if ("reason" in offer) throw new TransientFault(offer.reason);
    const tool = offer.tools.find((candidate) => candidate.ref === ref);
    if (!tool) throw runParked(phrase("toolGone", ref));
    return ref === BUILTIN_REF.exec ? withScripts(tool, this.skill.reach.programs, this.#folder) : tool;
  }

  get #folder(): string | undefined {
    return this.deps.catalogue.folderOf(this.skill.id);
  }

  /** Someone who may not use the server cannot sign in to it either, so they are not asked to. */
  #awaitLogin(login: LoginWanted): never {
    this.requireAccess();
    throw new NeedsLogin(login);
  }

  /** A model is told only of the delegates that the run's owner may use. */
  #forOwner(tool: Tool): Tool | undefined {
    if (tool.ref !== DELEGATE.ref) return tool;
    const delegates = this.skill.reach.delegates.filter((id) => this.deps.catalogue.isFor(this.run, id));
    return delegates.length > 0
      ? { ...tool, ...DELEGATE.toolFor({ ...this.skill.reach, delegates }) }
      : undefined;
  }
}
