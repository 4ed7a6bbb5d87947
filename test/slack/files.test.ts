import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { isSlacksOwn } from "../../adapters/slack/files.ts";
import { connect } from "./harness.ts";

const ORDERS = { name: "orders.csv", content: "a,b" };
const onward = (path) => `${path}?onward`;

test("a file that an event gives only by its id is looked up, unless an outsider sent it", async () => {
  const { slack, host, lead, callsTo } = await connect();
  const withheld = [{ ...ORDERS, isWithheld: true }];
  await slack.user("U_FAR", { team: "T_OTHER" }).share(withheld);
  await lead.share([ORDERS]);
  expect(callsTo("files.info")).toEqual([]);

  await lead.share(withheld);
  const [file] = host.heard[1].files;
  expect([file.name, file.size, await text(await file.open())]).toEqual(["orders.csv", 3, "a,b"]);

  slack.fail("files.info", { error: "missing_scope" });
  await lead.share(withheld);
  await expect(host.heard[2].files[0].open()).rejects.toMatchObject({ fault: "setup" });
});

test("a download follows Slack's redirects among its files, a few times, and no others", async () => {
  const { slack, host, lead } = await connect();
  const ways = [[onward], Array(9).fill(onward), [() => "/elsewhere"]];
  await lead.share(ways.map((redirects) => ({ ...ORDERS, redirects })));
  const [moved, endless, astray] = host.heard[0].files;
  expect(await text(await moved.open())).toBe("a,b");
  await expect(endless.open()).rejects.toThrow();
  await expect(astray.open()).rejects.toThrow();
  expect(slack.downloads()).not.toContain("/elsewhere");
});

test.each([
  ["https://files.slack.com/files-pri/T1-F1/a", true],
  ["https://files-origin.slack.com/files-pri/T1-F1/a", true],
  ["http://files-origin.slack.com/files-pri/T1-F1/a", false],
  ["https://files-origin.slack.com.example/files-pri/T1-F1/a", false],
  ["https://acme.slack.com/?redir=/files-pri/T1-F1/a", false],
])("%s may be given the token: %s", (url, isOwn) => {
  expect(isSlacksOwn(url, "https://slack.com/api/")).toBe(isOwn);
});
