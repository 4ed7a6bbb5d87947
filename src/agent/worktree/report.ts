// Writes what people are told about a code change. The proof comes from the auditor, and the coder's own
// words are labelled as such.

import type { z } from "zod";
import type { Terms } from "../../config/repos.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { failedBy } from "../../lifecycle/conclusion.ts";
import { findingsIn, MAX_TRIES } from "../../policy/coding.ts";
import { didNotHappen } from "../../policy/turn-order.ts";
import { argsOf } from "../../runs/ledger.ts";
import type { CallRow, WorktreeRow } from "../../store/tables/index.ts";
import type { question } from "../../tools/builtins/ask.ts";
import { HAND_IN } from "../../tools/worktree/auditor.ts";
import type { widening } from "../../tools/worktree/conductor-tools.ts";
import { type Findings, type Packet, packet } from "../../tools/worktree/packet.ts";
import type { publication } from "../../tools/worktree/publish.ts";
import { type Phrase, phrase, say, WORDS, type Words } from "../../words/phrase.ts";
import type { Situation } from "../proposal.ts";

const list = (items: string[], length = 400): string => clip(items.join(", "), length);
const lastLines = (output: string, length: number): string =>
  output.split("\n").slice(-4).join("\n").slice(-length);

export class Report {
  readonly #handIns: CallRow[];
  readonly #words: Words;

  constructor(
    readonly terms: Terms,
    /** The extra files that the run has been allowed to change since it started. */
    readonly files: string[],
    readonly situation: Situation,
  ) {
    this.#handIns = situation.history
      .flatMap(({ calls }) => calls)
      .filter(({ tool, state }) => tool === HAND_IN.ref && state !== "unmade");
    this.#words = WORDS[situation.locale];
  }

  /** The last packet that fitted the schema. */
  get packet(): Packet {
    const call = this.#handIns.findLast(({ state }) => state !== "invalid");
    return packet.parse(call && argsOf(call));
  }

  get #found(): Findings {
    const found = findingsIn(this.#handIns.at(-1));
    if (!found) throw new Error("Nothing has been audited");
    return found;
  }

  widening(): z.infer<typeof widening> {
    const { repo, owns } = this.terms;
    return {
      repo,
      owned: list([...owns, ...this.files]),
      alsoChanged: this.#found.strays,
      summary: this.packet.summary,
    };
  }

  question(): z.infer<typeof question> {
    const { stuck, tried, options } = this.#words.coding;
    return {
      problem: clip(stuck(say(this.#trouble(), this.#words)), 2000),
      tried: tried(MAX_TRIES),
      options,
    };
  }

  publication({ remote, branch, baseBranch }: WorktreeRow): z.infer<typeof publication> {
    const words = this.#words.coding;
    const { title, summary, evidence, commands } = this.packet;
    const { tree, changed, output } = this.#found;
    const failures = this.#handIns.filter((call) => findingsIn(call)?.gate === "failed").length;
    const ran = commands.map((command) => `$ ${oneLine(command)}`).join("\n");
    return {
      title,
      owned: words.owned(list(this.terms.owns), list(this.files), changed.length, list(changed)),
      proof: `${words.proof(this.terms.gate)}\n${lastLines(output, 240)}`.trim(),
      ifTheGateFails: words.ifTheGateFails(failures),
      to: words.to(remote?.split("\n").at(-1) ?? "", branch, baseBranch ?? ""),
      tree,
      description: [words.byTheCoder, summary, evidence, ran].filter(Boolean).join("\n\n"),
    };
  }

  letter(published: CallRow | undefined): string {
    const { opened, unchanged } = this.#words.coding;
    const { title, summary } = this.packet;
    if (!published) return `${unchanged(title)}\n\n${summary}`;
    const url = published.state === "done" ? published.result : "";
    return [opened(String(argsOf(published).title)), url, summary].filter(Boolean).join("\n\n");
  }

  whyParked(call: CallRow): Phrase {
    const cause =
      call.state === "failed" || didNotHappen(call) ? (failedBy(call).reason ?? "") : this.#trouble();
    return phrase("both", cause, phrase("workKept"));
  }

  #trouble(): Phrase {
    const last = this.#handIns.at(-1);
    const found = findingsIn(last);
    if (!found) return clip(last?.result ?? "", 600);
    const { gate: testResult, output, faults, strays } = found;
    const printed = oneLine(lastLines(output, 400));
    if (testResult === "unrunnable") return phrase("gateUnrunnable", this.terms.gate, printed);
    if (testResult === "failed") return phrase("gateFailed", this.terms.gate, printed);
    return faults.length > 0 ? clip(faults.join(" "), 600) : phrase("stillStrays", list(strays));
  }
}
