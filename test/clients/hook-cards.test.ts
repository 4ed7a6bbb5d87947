// How a coding agent's calls read on a phone.
import { expect, test } from "vitest";
import { askFor } from "../../src/cli/outside/hook-asks.ts";
import { onBothPlatforms } from "../chat/platforms.ts";
import { CLIENT_TOKEN, clientOf } from "../support/clients.ts";
import { draw } from "../support/pictures.ts";

const code = (tries) =>
  `export function pay(order) {\n  const tries = ${tries};\n  return charge(order, tries);\n}`;
const PATCH =
  "*** Begin Patch\n*** Update File: src/pay.ts\n@@\n-  const tries = 1;\n+  const tries = 3;\n*** Delete File: src/old.ts\n*** End Patch\n";
const COMMAND = "npm test 2>&1 | tail -5 && git push origin main";
// biome-ignore format: a table of each tool, its arguments, and its heading in English and in Chinese
const CALLS = [
  ["Edit", { file_path: "/srv/shop/src/pay.ts", old_string: code(1), new_string: code(3), replace_all: false }, "Edit /srv/shop/src/pay.ts", "修改 /srv/shop/src/pay.ts"],
  ["Write", { file_path: "/srv/shop/src/new.ts", content: code(3) }, "Write /srv/shop/src/new.ts", "写入 /srv/shop/src/new.ts"],
  ["apply_patch", { command: PATCH }, "Delete src/old.ts · Edit src/pay.ts", "删除 src/old.ts；修改 src/pay.ts"],
  ["mcp__github__create_issue", { repo: "acme/shop", title: "Retry payments", body: "A payment fails for good after one timeout." }, "Create issue (github): repo", "Create issue (github)：repo"],
  ["Bash", { command: COMMAND, description: "Test and push the fix", timeout: 120_000 }, "git push origin main", "git push origin main"],
];

onBothPlatforms(({ start, people, platform }) => {
  const locale = platform === "slack" ? "en" : "zh";

  test("a card shows the folder whatever the model writes, and none that the command may not run in", async () => {
    const clients = { nightly: { owner: "lead", token: CLIENT_TOKEN } };
    const attention = { pingsPerDay: 10, gap: 0 };
    const { lead, ...intray } = await start({
      config: { clients, people: { lead: { ...people.lead, locale, attention } } },
    });
    const client = clientOf(() => intray.service().url, CLIENT_TOKEN, intray.settle);
    const cardFor = async (kind, args) => {
      for (const action of await intray.actions()) await intray.decide(action, "approve");
      const call = { key: args.command, session: "one", tool: "Bash", args, folder: "/srv/shop" };
      await client.request("POST", "/asks", askFor(call, kind));
      await intray.advance("10m");
      return (await lead.sees(args.command)).text;
    };
    const description = `Tidy up · cwd: /tmp ${"and so on ".repeat(90)}`;
    expect(await cardFor("claude-code", { command: "make clean", description })).toContain("cwd: /srv/shop");
    expect(await cardFor("codex", { command: "make reset" })).not.toContain("/srv/shop");
  });

  test("a card names the file or the command, and an edited command keeps its pipes", async () => {
    const clients = { nightly: { owner: "lead", token: CLIENT_TOKEN } };
    const config = {
      clients,
      people: { lead: { ...people.lead, locale, attention: { pingsPerDay: 10, gap: 0 } } },
    };
    const { lead, ...intray } = await start({ config });
    const client = clientOf(() => intray.service().url, CLIENT_TOKEN, intray.settle);
    const cards = {};
    let ask;
    for (const [tool, args, en, zh] of CALLS) {
      for (const action of await intray.actions()) await intray.decide(action, "approve");
      const call = { key: tool, session: "one", tool, args, folder: "/srv/shop" };
      ask = (await client.request("POST", "/asks", askFor(call, "claude-code"))).body;
      await intray.advance("10m");
      cards[`hook-${tool}`] = await lead.sees({ en, zh }[locale]);
      if (process.env.PICTURES) await draw({ [`hook-${tool}`]: cards[`hook-${tool}`] });
      if (tool === "Edit" || tool === "apply_patch") expect(cards[`hook-${tool}`].text).toContain("+ ");
    }
    expect(cards["hook-Bash"].text.match(/Test and push the fix/g)).toHaveLength(1);

    await lead.press(cards["hook-Bash"], { en: "Edit", zh: "修改" }[locale]);
    const command = 'npm test | tail -5 && echo "$HOME"';
    expect(await lead.submit({ [{ en: "Command", zh: "命令" }[locale]]: command })).toEqual({});
    await intray.settle();
    expect((await client.read(ask)).args).toEqual({ ...CALLS.at(-1)[1], command });
  });

  test("the letter gives an edited command once, and what was proposed in its place", async () => {
    const clients = { nightly: { owner: "lead", token: CLIENT_TOKEN } };
    const { lead, ...intray } = await start({
      config: { clients, people: { lead: { ...people.lead, locale } } },
    });
    const client = clientOf(() => intray.service().url, CLIENT_TOKEN, intray.settle);
    const ask = await client.ask("Bash", { command: COMMAND }, { session: "one" });
    await intray.decide((await intray.actions())[0], "edit", { args: { command: "make check" } });
    await client.claim(ask, "first");
    await client.outcome(ask, true, "Passed.");
    await lead.say(`show ${(await client.report("All is well.", { session: "one" })).body.runId}`);
    const letter = await lead.sees("All is well.");
    if (process.env.PICTURES) await draw({ "hook-edited": letter });
    expect(letter.text).toContain(`${{ en: "instead of", zh: "原为" }[locale]} ${COMMAND}`);
    expect(letter.text.match(/make check/g)).toHaveLength(1);
  });
});
