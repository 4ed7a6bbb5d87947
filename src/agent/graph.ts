// The agent's loop. Its state is only a cursor: each node rereads the store and does what is still undone,
// so replaying a node, resuming twice or losing a checkpoint repeats nothing and approves nothing.
import {
  Annotation,
  type BaseCheckpointSaver,
  Command,
  END,
  interrupt,
  START,
  StateGraph,
} from "@langchain/langgraph/web";
import { latestStep } from "../inbox/ledger.ts";
import { passGate } from "./gate.ts";
import type { Job } from "./job.ts";
import { keepNodeContextSynchronous } from "./node-context.ts";
import { propose } from "./propose.ts";

const State = Annotation.Root({ step: Annotation<number> });
const Context = Annotation.Root({ job: Annotation<Job> });

function jobIn({ context }: { context?: typeof Context.State }): Job {
  if (!context) throw new Error("The graph was invoked without a job");
  return context.job;
}

const loop = new StateGraph(State, Context)
  .addNode(
    "propose",
    async ({ step }, runtime) =>
      new Command({ goto: (await propose(jobIn(runtime), step)) === "ended" ? END : "gate" }),
    { ends: ["gate", END] },
  )
  .addNode(
    "gate",
    async ({ step }, runtime) =>
      (await passGate(jobIn(runtime), step)) === "wait"
        ? new Command({ goto: "wait" })
        : new Command({ goto: "propose", update: { step: step + 1 } }),
    { ends: ["wait", "propose"] },
  )
  .addNode("wait", () => {
    interrupt("Waiting for a person");
    return {};
  })
  .addEdge(START, "propose")
  .addEdge("wait", "gate");

// With one of these set, LangChain would send every transcript to LangSmith.
const TRACING_VARIABLES = [
  "LANGSMITH_TRACING",
  "LANGSMITH_TRACING_V2",
  "LANGCHAIN_TRACING",
  "LANGCHAIN_TRACING_V2",
];

export class Graph {
  readonly #graph: ReturnType<typeof loop.compile>;

  constructor(private readonly checkpointer: BaseCheckpointSaver) {
    for (const name of TRACING_VARIABLES) delete process.env[name];
    keepNodeContextSynchronous();
    this.#graph = loop.compile({ checkpointer });
  }

  /** Takes the run as far as it can go: to its end, or to an Action. */
  async advance(job: Job): Promise<void> {
    const { runId } = job.lease;
    const thread = { configurable: { thread_id: runId } };
    const { next } = await this.#graph.getState(thread);
    const input = next.includes("wait")
      ? new Command<boolean, never, never>({ resume: true })
      : next.length > 0
        ? null
        : { step: await latestStep(job.deps.store.db, runId) };
    // `limits.steps` is the bound that counts.
    await this.#graph.invoke(input, {
      ...thread,
      context: { job },
      durability: "sync",
      recursionLimit: 1_000_000,
    });
  }

  /** A run that has ended needs no checkpoints. */
  async forget(runId: string): Promise<void> {
    await this.checkpointer.deleteThread(runId);
  }
}
