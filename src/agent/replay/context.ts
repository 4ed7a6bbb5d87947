// What a replay proposes its turns with: the tools' definitions, a store to read, and the past run's clock.

import type { Servers } from "../../catalogue/readiness.ts";
import { imagesOfTurn } from "../../runs/images.ts";
import type { Turn } from "../../runs/ledger.ts";
import type { Skill } from "../../skills/skill.ts";
import type { CallRow, RunRow } from "../../store/tables/index.ts";
import type { Apis } from "../../tools/apis/apis.ts";
import type { Image } from "../../tools/tool.ts";
import type { Toolbox } from "../../tools/toolbox.ts";
import { ProposerContext, type ProposerDeps } from "../proposer-context.ts";

/** Nothing here can call a tool, start a server or write to the store. */
export interface ReplayDeps extends ProposerDeps {
  toolbox: Pick<Toolbox, "lastOfferTo"> & { apis: Pick<Apis, "faultIn"> };
}

export class ReplayContext extends ProposerContext {
  readonly toolbox: Servers;
  /** The replay's own ledger. */
  readonly history: Turn[] = [];
  /** For each step of the replay that was answered from the record, the latest step of the run that it drew on. */
  readonly #pastSteps = new Map<number, number>();

  constructor(
    readonly deps: ReplayDeps,
    readonly run: RunRow,
    readonly skill: Skill,
    readonly signal: AbortSignal,
    private readonly pastTurns: Turn[],
  ) {
    super();
    this.toolbox = { offer: (server) => deps.toolbox.lastOfferTo(run.owner, server) };
  }

  noteAnswered(call: CallRow, by: CallRow): void {
    this.#pastSteps.set(call.step, by.step);
  }

  /** When the run took its next step, after the last result that the replay has been given. */
  timeOfStep(): number {
    const next = this.pastTurns[Math.max(-1, ...this.#pastSteps.values()) + 1];
    return (next ?? this.pastTurns.at(-1))?.at ?? this.run.createdAt;
  }

  async imagesOf(turn: Turn | undefined): Promise<Image[]> {
    const step = turn && this.#pastSteps.get(turn.step);
    return step === undefined ? [] : imagesOfTurn(this.deps.store.db, { runId: this.run.id, step });
  }

  /** A model that is only being tried is no part of the service's health. */
  async noteModelHealth(): Promise<void> {}
}
