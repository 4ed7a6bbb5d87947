// The rule that keeps a coding agent's reads, which ask nobody, away from Intray's keys and data.

import { dirname, join } from "node:path";
import { type Document, isMap, isScalar, isSeq, type YAMLMap, YAMLSeq } from "yaml";
import { commentsOn, withSection } from "../../config/edit-yaml.ts";
import type { Home } from "../../config/home.ts";
import { privateParts } from "../../tools/sandbox/home-parts.ts";
import { Refusal } from "../../words/refusal.ts";
import { REACHES, realPath } from "../outside/reaches.ts";

const REASON =
  "This would read Intray's keys and data. Read or search a folder that does not contain Intray's home.";

/** The home and all in it, wherever its links lead, and each folder above it, since a search goes down from there. */
export function placesToDeny(home: Home): string[] {
  const root = realPath(home.root);
  const linkedOut = privateParts(home)
    .map(realPath)
    .filter((path) => !path.startsWith(join(root, "/")));
  const above = (path: string): string[] =>
    dirname(path) === path ? [path] : [path, ...above(dirname(path))];
  // Under /proc are the service's variables and open files.
  const denied = [home.root, root, ...linkedOut, "/proc"];
  return [...new Set(denied.flatMap((path) => [join(path, "*"), ...above(path)]))];
}

/** Adds the rule. If the client has it already, only the places that it lacks are added. */
export function withHomeRule(text: string, name: string, places: string[]): string {
  return withSection(text, "rules", (document, root) => {
    const rules = rulesIn(document, root);
    const [denied] = rules.items.flatMap((rule) => {
      const isOwn =
        isMap(rule) && rule.get("skill") === name && rule.get("tool") === "client:*" && rule.has("deny");
      const list = isOwn && rule.getIn(["args", REACHES]);
      return isSeq(list) ? list : [];
    });
    if (denied) {
      const listed = denied.items.map((item) => (isScalar(item) ? item.value : item));
      for (const place of places) if (!listed.includes(place)) denied.add(document.createNode(place));
      return;
    }
    const args = document.createNode({ [REACHES]: places }, { flow: true });
    const rule = document.createNode({ tool: "client:*", skill: name, args, deny: REASON });
    rule.commentBefore = ` Keeps ${name}'s reads out of Intray's home, also those that search a folder above it.`;
    if (rules.items.length === 0) rules.flow = false;
    rules.add(rule);
  });
}

function rulesIn(document: Document, root: YAMLMap): YAMLSeq {
  const written = root.get("rules", true);
  if (isSeq(written)) return written;
  if (written && !isScalar(written))
    throw new Refusal(
      "invalid",
      "rules in intray.yaml is a YAML alias, so no rule can be added. Write the list out.",
    );
  const rules = new YAMLSeq(document.schema);
  rules.commentBefore = commentsOn(written);
  root.set("rules", rules);
  return rules;
}
