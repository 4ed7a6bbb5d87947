// `intray mcp tools`.
import type { Home } from "../config/home.ts";
import { oneLine } from "../lib/text.ts";
import { Refusal } from "../words/refusal.ts";
import { named, readServers } from "./mcp.ts";
import { columns, type OutputOptions, print } from "./output.ts";
import { printMasked, riskOf, withToolbox } from "./skill-report.ts";

/** No rule names it, and it raises or lowers nothing. */
const ANY_SKILL = { id: "", interruptOn: {} };

/** Starts this server, if it is approved, and no other. */
export async function tools(home: Home, name: string, { json }: OutputOptions): Promise<void> {
  const found = await readServers(home);
  const { config, secrets } = found;
  named([found.bundled, ...found.servers], name);
  const offer = await withToolbox(
    home,
    found,
    (toolbox) => toolbox.offer(name),
    (server) => server === name,
  );
  if ("reason" in offer) throw new Refusal("unavailable", secrets.mask(offer.rawReason ?? offer.reason));

  const listed = offer.tools.map((tool) => ({
    ...riskOf(ANY_SKILL, tool, config),
    description: tool.description,
    unusable: tool.unusable ?? null,
  }));
  const none = offer.isProvisional
    ? `${name} is perPerson, so its tools are known once someone has signed in and a run has used it.`
    : `${name} offers no tools.`;
  if (json) return printMasked({ tools: listed }, secrets);
  const rows = listed.map(({ ref, risk, why, unusable }) =>
    unusable ? [oneLine(ref), "unusable", unusable] : [oneLine(ref), risk, why],
  );
  print(secrets.mask(columns(rows) || none));
}
