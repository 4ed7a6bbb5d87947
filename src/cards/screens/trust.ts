import type { Rule } from "../../config/rules.ts";
import type { TrustLine } from "../../inbox/trust-line.ts";
import { DAY } from "../../lib/clock.ts";
import { TRUST } from "../../policy/trust.ts";
import { toolName } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { button, subjectFor } from "../layout/intent.ts";
import { brief } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";

/** It includes the level that the button lowers from, so that a double click lowers only once. */
export function lowerSubject({ skill, tool, risk }: TrustLine): string {
  return subjectFor(skill, tool, risk);
}

/** Has every line, because the caller splits the card into pages. */
export function trustCard(lines: TrustLine[], now: number, words: Words): Card {
  const blocks = lines.flatMap((line, index): Block[] => {
    const heading: Block[] =
      lines[index - 1]?.skill === line.skill ? [] : [{ kind: "heading", text: line.skill }];
    const text = describe(line, now, words);
    const [first, ...others] = [
      ...(line.canUndo && line.record ? [button(words.buttons.undo, "undo", line.record.id)] : []),
      ...(line.canLower ? [button(words.buttons.lower, "lower", lowerSubject(line))] : []),
    ];
    if (first && others.length === 0) return [...heading, { kind: "line", text, button: first }];
    return [
      ...heading,
      { kind: "text", spans: [{ text }] },
      ...(first ? [{ kind: "buttons", buttons: [first, ...others] } satisfies Block] : []),
    ];
  });
  const { title, none, ladder } = words.trust;
  const lead = lines.length > 0 ? ladder(TRUST.approvals, TRUST.afterMs / DAY) : none;
  return { title, tone: "plain", summary: title, blocks: [{ kind: "note", text: lead }, ...blocks] };
}

/** The answer to *Lower*. It has no other tool's button, for a second click to hit. */
export function loweredCard({ skill, tool, risk, record }: TrustLine, words: Words): Card {
  const summary = words.trust.lowered(toolName(tool), skill, words.risk[risk]);
  const undo = button(words.buttons.undo, "undo", record?.id);
  return {
    title: words.trust.title,
    tone: "plain",
    summary,
    blocks: [{ kind: "line", text: summary, button: undo }],
  };
}

function describe(
  { tool, risk, base, loweredBy, riskSource, isAtFloor, record }: TrustLine,
  now: number,
  words: Words,
): string {
  const { trust } = words;
  const conditions = record?.rule && conditionsIn(record.rule);
  const scope = [
    toolName(tool),
    record?.owner && trust.whose(record.owner),
    conditions && trust.underRule(conditions),
  ];
  const level = words.risk[risk];
  const from = words.risk[base];
  const lowered = loweredBy ? trust.byHand(level, from, loweredBy) : trust.earned(level, from);
  // A person's line comes after the tool's own line, which has already given the reason.
  const why =
    risk !== base ? lowered : trust.level(level, record?.owner && !conditions ? "" : words.why[riskSource]);
  const days = Math.min(Math.floor((now - (record?.since ?? now)) / DAY), TRUST.afterMs / DAY);
  const progress = record?.approvals
    ? trust.progress(record.approvals, TRUST.approvals, days, TRUST.afterMs / DAY)
    : "";
  const next = isAtFloor && risk !== "low" ? trust.atFloor : progress;
  return words.letter
    .sentences([words.phrases.named(scope.filter(Boolean).join(words.listSeparator), why), next])
    .trim();
}

/** "name = staging*, amount > 100" */
function conditionsIn(rule: string): string {
  const { args }: Pick<Rule, "args"> = JSON.parse(rule);
  const conditions = Object.entries(args).map(([name, { is, not, gt, lt }]) =>
    [
      name,
      is && `= ${is.join(" | ")}`,
      not && `≠ ${not.join(" | ")}`,
      gt !== undefined && `> ${gt}`,
      lt !== undefined && `< ${lt}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
  return brief(conditions.join(", "), 160);
}
