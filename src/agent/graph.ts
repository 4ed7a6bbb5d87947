// The agent's loop, as a LangGraph graph with a node for each phase of a step. docs/architecture.md has a drawing.
//
// A checkpoint is written after each node, so a run that is killed resumes at its node, and a run that waits holds no
// worker. The checkpoint is only a cursor: each node rereads the ledger, and does what is still undone. So a checkpoint
// that is lost, damaged or stale repeats nothing and approves nothing.
import { Runnable, type RunnableConfig } from "@langchain/core/runnables";
import {
  Annotation,
  type BaseCheckpointSaver,
  Command,
  END,
  START,
  StateGraph,
} from "@langchain/langgraph/web";
import { z } from "zod";
import { turnOffTracing } from "./model/tracing.ts";
import { propose } from "./propose.ts";
import type { RunContext } from "./run-context.ts";
import { makeNextCall, nextMoveAt, passGate } from "./turn-calls.ts";

const State = Annotation.Root({
  /** The turn whose calls are being worked on. */
  step: Annotation<number>,
  /** What the ledger said was left to do when the last node ended. */
  left: Annotation<"gate" | "make" | "wait" | "finished" | "ended">,
});
const Context = Annotation.Root({ ctx: Annotation<RunContext> });

type Left = typeof State.State.left;
type Phase = (ctx: RunContext, step: number) => Promise<{ left: Left; step?: number }>;

/** The node that follows for each thing that a phase can leave to do. */
type Edges = Partial<Record<Left, string>>;

/**
 * A Runnable, since around a plain function LangGraph would set up a trace at each call. It names its successor itself,
 * since LangGraph would copy the whole state for a conditional edge.
 */
class PhaseNode extends Runnable<typeof State.State, Command> {
  lc_namespace = ["intray"];

  constructor(
    private readonly phase: Phase,
    private readonly next: Edges,
  ) {
    super();
  }

  async invoke({ step }: typeof State.State, config?: RunnableConfig & { context?: typeof Context.State }) {
    const ctx = config?.context?.ctx;
    if (!ctx) throw new Error("The graph was invoked without a run context");
    await ctx.openAccounts();
    const update = await this.phase(ctx, step);
    const goto = this.next[update.left];
    if (!goto) throw new Error(`The graph has no edge for "${update.left}" here`);
    return new Command({ update, goto });
  }
}

/** The arguments of `addNode` for a phase. */
function node(phase: Phase, next: Edges) {
  return [new PhaseNode(phase, next), { ends: Object.values(next) }] as const;
}

/** Records the next turn, or ends the run. */
const proposeTurn: Phase = async (ctx) => {
  const step = await propose(ctx);
  return step === "ended" ? { left: "ended" } : { step, left: ctx.claimedRead ? "make" : "gate" };
};

/** Asks about the turn's calls, recovers them or hands them back. */
const gateCalls: Phase = async (ctx, step) => ({ left: await passGate(ctx, step) });

/** Claims, sends and settles one call. */
const makeCall: Phase = async (ctx, step) => {
  await makeNextCall(ctx, step);
  return { left: (await nextMoveAt(ctx, step)).kind === "finished" ? "finished" : "gate" };
};

const loop = new StateGraph(State, Context)
  .addNode("propose", ...node(proposeTurn, { gate: "gate", make: "call", ended: END }))
  .addNode("gate", ...node(gateCalls, { make: "call", wait: "wait", finished: "propose" }))
  .addNode("call", ...node(makeCall, { gate: "gate", finished: "propose" }))
  // The graph stops before this node. Passing through it is only a wake-up: the decision is in the ledger.
  .addNode("wait", () => ({}))
  .addEdge(START, "propose")
  .addEdge("wait", "gate");

/** A checkpoint that says where to go on. */
const resumable = z.object({
  next: z.array(z.string()).length(1),
  values: z.object({ step: z.int().min(0) }),
});

export class Graph {
  readonly #graph: ReturnType<typeof loop.compile>;

  constructor(private readonly checkpointer: BaseCheckpointSaver) {
    turnOffTracing();
    this.#graph = loop.compile({ checkpointer, interruptBefore: ["wait"] });
  }

  /** Takes the run as far as it can go: to its end, where its lease is released, or to a wait. */
  async advance(ctx: RunContext): Promise<"ended" | "waits"> {
    const { runId, fence } = ctx.lease;
    // A thread that has never been leased before has no checkpoint to look for.
    const resumes = fence > 1 && (await this.positionOf(runId));
    if (fence > 1 && !resumes) await this.forget(runId);
    const { left } = await this.#graph.invoke(resumes ? null : { step: 0 }, {
      configurable: { thread_id: runId },
      context: { ctx },
      durability: "sync",
      // The caps on steps, tokens and time are what limit a run, and they ask a person instead of failing.
      recursionLimit: Number.MAX_SAFE_INTEGER,
    });
    return left === "ended" ? "ended" : "waits";
  }

  /** Where the run's checkpoint says that it goes on. Undefined if it has none that can be used. */
  async positionOf(runId: string): Promise<{ node: string; step: number } | undefined> {
    const snapshot = await this.#graph
      .getState({ configurable: { thread_id: runId } })
      .catch(() => undefined);
    const { data } = resumable.safeParse(snapshot);
    return data && { node: data.next.join(), step: data.values.step };
  }

  /** A run that has ended needs no checkpoint. */
  async forget(runId: string): Promise<void> {
    await this.checkpointer.deleteThread(runId);
  }
}
