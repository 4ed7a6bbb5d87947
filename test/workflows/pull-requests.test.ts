// A team lead's pull requests, from the pr-brief recipe.
import { expect } from "vitest";
import { call, say } from "../support/model-server.ts";
import { PULL, recipe, withGitHub } from "../support/recipes.ts";
import { workflow } from "./team.ts";

const TOPICS = ["checkout", "search", "invoices", "sign-in", "the order export"];
const CHANGES = ["Speed up", "Add tests for", "Fix time zones in", "Tidy", "Log errors in"];
/** They are far down in GitHub's own order. */
const FAILING = [119, 122, 125];
const PULLS = Array.from({ length: 25 }, (_, index) => ({
  title: `#${101 + index} ${CHANGES[Math.floor(index / 5)]} ${TOPICS[index % 5]}`,
  html_url: `https://github.com/acme/shop/pull/${101 + index}`,
  checks: FAILING.includes(101 + index) ? "failure" : "success",
}));
const REPOSITORY = { owner: "acme", repo: "shop" };

workflow("a brief, a nudge and a merge", ["slack", "en"], async ({ start, inLanguage }) => {
  const { lead, ops, model, words, keep, ...intray } = await start(recipe("pr-brief"), withGitHub);
  const fromGitHub = (action) =>
    intray.deliver("github", { action, pull_request: PULL }, { "X-GitHub-Event": "pull_request" });
  intray.home.write("github.json", { made: [], pull: PULL, pulls: PULLS });

  model.script(say(inLanguage("Its checks fail since the last push.", "最新一次推送后检查未通过。")));
  for (let push = 0; push < 12; push++) await fromGitHub("synchronize");
  await intray.advance("10m");

  const body = inLanguage("Could someone review this today?", "今天有人能看一下这个 PR 吗？");
  const reason = inLanguage(
    "It has waited four working days for a review.",
    "已等待评审 4 个工作日，还没有人催过。",
  );
  model.script(
    call("github__add_issue_comment", { ...REPOSITORY, issue_number: 104, body }, reason),
    say("[SILENT]"),
  );
  await intray.advance("2026-06-01T15:01+02:00");
  const nudge = keep("nudge", lead.latest());
  expect(nudge.summary).toContain("acme/shop#104");
  await lead.press(nudge, words.buttons.edit);
  keep("nudge-form", await lead.user.form());
  await lead.replaceInForm(inLanguage("today", "今天"), inLanguage("by Wednesday", "周三前"));
  expect(intray.github().made).toMatchObject([{ body: expect.stringMatching(/by Wednesday|周三前/) }]);
  keep("nudge-closed", lead.current(nudge));

  // Ranking is the model's work. Intray has to give it the instruction and the data, and keep the order that it answers in.
  const waitsFor = ({ checks }) =>
    checks === "failure" ? inLanguage("checks fail", "检查未通过") : inLanguage("needs a review", "等待评审");
  const failingFirst = (pulls) => [
    ...pulls.filter(({ checks }) => checks === "failure"),
    ...pulls.filter(({ checks }) => checks !== "failure"),
  ];
  const pullsIn = ({ results: [{ text }] }) => JSON.parse(text.match(/\[\s*\{.*\}\s*\]/s)[0]);
  const brief = (pulls) => [
    inLanguage("25 pull requests need a person.", "25 个 PR 需要处理。"),
    ...failingFirst(pulls).map((pull) => `- ${pull.title}: ${waitsFor(pull)} ${pull.html_url}`),
    "",
    inLanguage(
      "Needs you: decide whether #119 holds up the release.",
      "需要你：决定 #119 是否阻塞本次发布。",
    ),
  ];
  model.script(call("github__list_pull_requests", REPOSITORY), (request) =>
    say(brief(pullsIn(request)).join("\n")),
  );
  await intray.advance("2026-06-02T09:01+02:00");
  expect(model.requests.at(-1).system).toContain("Put failing checks first");
  expect(pullsIn(model.requests.at(-1))).toEqual(PULLS);
  const digest = keep("brief", lead.latest());
  expect(lead.user.messages).toHaveLength(2);
  expect(digest.summary).toContain("#119");
  const links = digest.links.filter((url) => url !== PULL.html_url);
  expect(links.slice(0, 3).map((url) => Number(url.split("/").at(-1)))).toEqual(FAILING);
  expect(links).toEqual(failingFirst(PULLS).map(({ html_url }) => html_url));
  expect(digest.text.split(PULL.title)).toHaveLength(2);

  const ready = inLanguage(
    "It has two approvals, and its checks have passed.",
    "已有两人批准，检查全部通过。",
  );
  model.script(call("github__merge_pull_request", { ...REPOSITORY, pullNumber: 7 }, ready));
  await fromGitHub("synchronize");
  await intray.advance("6m");
  const merge = keep("merge", ops.latest());
  expect(merge.summary).toContain("acme/shop#7 “Faster checkout”");
  expect(merge.buttons).toContain(words.buttons.approve);

  // The run is the lead's, and the lead is an admin, but the rule names someone else.
  expect(lead.user.messages).toHaveLength(2);
  const [{ id }] = await intray.actions("ops");
  await intray.after(lead.user.say(`approve ${id}`));
  await lead.user.sees(words.phrases.onlyDecider("ops"));
  expect((await intray.decide({ id }, "approve", { person: "lead" })).status).toBe(403);
  expect(intray.github().made).toHaveLength(1);

  await fromGitHub("closed");
  expect(keep("merge-withdrawn", ops.current(merge)).buttons).not.toContain(words.buttons.approve);
  expect(intray.github().made).toHaveLength(1);
  await intray.post("/digest");
  keep("after-merge", lead.latest());

  // It is opened again, and this time the approver answers.
  await fromGitHub("reopened");
  await intray.advance("6m");
  await ops.press(ops.current(merge), words.list.reviewEach);
  await ops.press(await ops.inFront(words.list.step(1, 1)), words.buttons.approve);
  expect(intray.github().made.slice(1)).toEqual([
    { name: "merge_pull_request", ...REPOSITORY, pullNumber: 7 },
  ]);
});
