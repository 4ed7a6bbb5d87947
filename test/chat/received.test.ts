import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { safeName } from "../../src/lib/files.ts";
import { keptPath, receivedPath, splitPaths, withPaths } from "../../src/runs/received-files.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { MANIFEST } from "../support/slack/index.ts";
import { onBothPlatforms } from "./platforms.ts";

const PICTURE = { content: Buffer.from("\x89PNG\r\n\x1a\n\0\xff", "latin1") };
const ORDERS = { name: "../June orders.csv", content: "order,amount\nA-1,5\n" };

/** What the newest run was given: its words, and each file's name and bytes. */
async function given(intray) {
  await intray.settle();
  const { text, paths } = splitPaths((await intray.show((await intray.all())[0].id)).input);
  const read = (path) => [path.split("/").at(-1), readFileSync(join(intray.home.received, keptPath(path)))];
  return { text, ...Object.fromEntries(paths.map(read)) };
}

onBothPlatforms(({ start, platform }) => {
  const picture = platform === "slack" ? { ...PICTURE, name: "image.png" } : PICTURE;
  const orders = { "June_orders.csv": Buffer.from(ORDERS.content) };

  test("a file reaches the run with a command, through the picker, alone, or in a thread", async () => {
    const intray = await start({ config: { chat: { default: "picker" } } });
    const { lead, chat, model } = intray;
    async function pick(answers) {
      if (platform === "slack")
        await lead.press(
          await chat.until(
            () => lead.messages.at(-1).buttons.includes("Choose a skill") && lead.messages.at(-1),
          ),
          "Choose a skill",
        );
      const form = await lead.form();
      await lead.submit({ Skill: "support", ...answers });
      return form;
    }
    model.script(say("Seen."));
    await lead.share([picture], "support what is this?");
    await chat.redeliver();
    expect(await given(intray)).toEqual({ text: "what is this?", "image.png": PICTURE.content });
    expect(chat.downloads()).toHaveLength(1);

    await lead.share([ORDERS], "", { thread: await lead.sees("Seen.") });
    expect(await given(intray)).toEqual({ text: "", ...orders });
    expect(model.requests.at(-1).body.messages.at(-1).content).toMatch(
      /lead replies.*\nfrom-chat\/\w+\/June_orders.csv$/,
    );

    await lead.share([picture], "Is this broken?");
    expect((await pick()).fields.Input).toBe("Is this broken?");
    expect(await given(intray)).toEqual({ text: "Is this broken?", "image.png": PICTURE.content });

    const alone = await lead.share([ORDERS]);
    expect((await pick({ Input: "Add these up" })).text).toContain("June_orders.csv");
    expect(await given(intray)).toEqual({ text: "Add these up", ...orders });
    await lead.say("support and again", { thread: alone });
    expect(await given(intray)).toEqual({ text: "and again", ...orders });
    expect(await intray.all()).toHaveLength(5);
  });

  test("a stranger's file is never fetched, and one that cannot be had starts nothing and says why", async () => {
    const { lead, stranger, chat, ...intray } = await start();
    await stranger.share([ORDERS]);
    await stranger.sees("I do not know you yet");
    await lead.share(Array(6).fill(picture), "support");
    await lead.sees("at most 5 files");
    expect(chat.downloads()).toEqual([]);

    await lead.share([{ ...picture, content: Buffer.alloc(20 * 2 ** 20 + 1), size: undefined }], "support");
    await lead.sees(/Nothing was done: image.* is larger than 20 MiB/);
    if (platform === "slack") {
      const { origin } = new URL(chat.env.SLACK_API_URL);
      const elsewhere = [
        `${intray.model.url}/files-pri/a`,
        `${origin}/api/auth.test`,
        `${origin}/files-pri/../api/x`,
        undefined,
      ];
      for (const [index, url_private_download] of elsewhere.entries()) {
        await lead.share([{ name: `linked-${index}`, content: "", url_private_download }], "support");
        await lead.sees(`could not fetch linked-${index}. The platform does not hold the file itself.`);
      }
      expect([chat.downloads().length, intray.model.requests]).toEqual([1, []]);
      const { scopes } = MANIFEST.oauth_config;
      const granted = scopes.bot;
      scopes.bot = granted.filter((scope) => scope !== "files:read");
      await lead.share([ORDERS], "support").finally(() => Object.assign(scopes, { bot: granted }));
      await lead.sees("Check that the app has the scope files:read.");
      expect(chat.downloads()).not.toContain("/signin");
    } else {
      chat.fail("download", { code: 99991672 });
      await lead.share([ORDERS]);
      await lead.sees(/could not fetch June_orders.csv.*Grant the scopes/);
      chat.fail("download", { after: new Promise(() => {}) });
      const sent = lead.share([ORDERS]);
      await chat.until(() => chat.downloads().length === 3);
      intray.clock.set(intray.clock.now() + 60_000);
      await Promise.all([sent, lead.sees("It took more than a minute.")]);
    }

    intray.stored(
      `insert into receivedFiles values ('a', 'lead', 'a', ${200 * 2 ** 20}, ${intray.clock.now()})`,
    );
    await lead.share([ORDERS]);
    await lead.sees("200 MiB of files in 24 hours");
    expect(await intray.all()).toEqual([]);
  });
});

test("the files server reads a file from the page, and trust does not cover a run that has met one", async () => {
  const skills = { support: { tools: ["mcp:shop:*", "mcp:files:*"] } };
  const intray = await startIntray({ files: true, skills });
  const { model } = intray;
  const lead = await signIn(intray, "lead");
  const [, lower] = [
    ...(await lead.read("/settings")).matchAll(
      /label[^<]*<\/span><button name="intent" value="(lower:\w+)"/g,
    ),
  ].at(0);
  await lead.act({ intent: lower });
  const label = call("shop__label", { name: "late" });
  model.script(label, say("Done."));
  expect((await intray.run("support")).status).toBe("done");

  const form = new FormData();
  for (const entry of Object.entries({ intent: "pick", key: "1", f0: "support", f1: "Label these" }))
    form.set(...entry);
  form.set("file", new Blob([ORDERS.content]), "orders.csv");
  model.script(
    () => call("files__read_text_file", intray.stored("select path from receivedFiles")[0]),
    label,
    say("Done."),
  );
  await lead.act(form);
  const [{ path }] = intray.stored("select path from receivedFiles");
  expect(model.requests.at(-1).input).toContain(`Input:\nLabel these\n\n${path}`);
  expect(model.results).toEqual([ORDERS.content]);

  // This run was sent nothing, and comes upon the file by itself.
  await intray.run("support");
  expect((await intray.actions()).map(({ why }) => why)).toEqual(
    Array(2).fill(expect.stringContaining("outside content")),
  );
});

test.each([
  [".env", "file.env"],
  ["-rf", "rf"],
  ["..", "file"],
  ["发票 (1).PDF", "发票_1.PDF"],
  ["photo\u202egpj.exe", "photo_gpj.exe"],
  [`${"a".repeat(60)}.tar.gz`, `${"a".repeat(50)}.gz`],
])("%j is saved as %s", (name, saved) => {
  expect(safeName(name)).toBe(saved);
});

test("any name becomes one short, plain part of a path, which comes back out of its message", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 120, size: "max" }),
    fc.string({ unit: fc.constantFrom(..."./\\-_ a\n／") }),
  );
  fc.assert(
    fc.property(text, text, (name, words) => {
      const safe = safeName(name);
      expect(safe).toMatch(/^[^./\\\s-][^/\\\s\p{C}]*$/u);
      expect(Buffer.byteLength(safe)).toBeLessThan(255);
      const paths = [receivedPath(name, safe)];
      expect(splitPaths(withPaths(words.trim(), paths))).toEqual({ text: words.trim(), paths });
    }),
    { seed: 5, numRuns: 200 },
  );
});
