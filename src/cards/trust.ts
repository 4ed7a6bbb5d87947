import { DAY } from "../lib/clock.ts";
import { TRUST } from "../policy/trust.ts";
import type { Risk, RiskSource, TrustRow } from "../store/tables.ts";
import type { Words } from "../words/phrase.ts";
import type { Block, Card } from "./card.ts";
import { button } from "./intent.ts";
import { brief, toolName } from "./wording.ts";

/** Where one tool stands in one skill: for everyone, or for one owner and rule. */
export interface TrustLine {
  skill: string;
  tool: string;
  risk: Risk;
  /** Without trust. */
  base: Risk;
  riskSource: RiskSource;
  isAtFloor: boolean;
  record: TrustRow | undefined;
  /** What each button would name, if the reader may press it. */
  undo?: string | undefined;
  lower?: string | undefined;
}

/** Nothing is cut: it is for paging. */
export function trustCard(lines: TrustLine[], now: number, words: Words): Card {
  const blocks = lines.flatMap((line, index): Block[] => {
    const heading: Block[] =
      lines[index - 1]?.skill === line.skill ? [] : [{ kind: "heading", text: line.skill }];
    const text = describe(line, now, words);
    const [first, ...others] = [
      ...(line.undo ? [button(words.buttons.undo, "undo", line.undo)] : []),
      ...(line.lower ? [button(words.buttons.lower, "lower", line.lower)] : []),
    ];
    if (first && others.length === 0) return [...heading, { kind: "line", text, button: first }];
    return [
      ...heading,
      { kind: "text", spans: [{ text }] },
      ...(first ? [{ kind: "buttons", buttons: [first, ...others] } satisfies Block] : []),
    ];
  });
  const { title, none } = words.trust;
  return {
    title,
    tone: "plain",
    summary: title,
    blocks: lines.length > 0 ? blocks : [{ kind: "text", spans: [{ text: none }] }],
  };
}

function describe(
  { tool, risk, base, riskSource, isAtFloor, record }: TrustLine,
  now: number,
  words: Words,
): string {
  const { trust } = words;
  const scope = [
    toolName(tool),
    record?.owner && trust.whose(record.owner),
    record?.rule && trust.underRule(brief(record.rule, 160)),
  ];
  const [level, from] = [words.risk[risk], words.risk[base]];
  const lowered = record?.loweredBy ? trust.byHand(level, from, record.loweredBy) : trust.earned(level, from);
  const days = record?.approvals ? Math.min(Math.floor((now - record.since) / DAY), TRUST.afterMs / DAY) : 0;
  const progress = trust.progress(record?.approvals ?? 0, TRUST.approvals, days, TRUST.afterMs / DAY);
  const why = risk === base ? trust.level(level, words.why[riskSource]) : lowered;
  return `${words.phrases.named(scope.filter(Boolean).join(words.listSeparator), why)} ${risk === "low" ? "" : isAtFloor ? trust.atFloor : progress}`.trim();
}
