// An operator of 25 colleagues, from the recipe of a morning brief for everyone.
import { expect } from "vitest";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { cli } from "../support/process.ts";
import { recipe, recipeText } from "../support/recipes.ts";
import { startRemote } from "../support/remote-server.ts";
import { workflow } from "./team.ts";

const RECIPE = "A morning brief for everyone";
const STAFF =
  "amy bob cat dan eve fay gus hal ivy jon kim lou max ned oda pia quin ray sue tom uma vic wes xia yan".split(
    " ",
  );

workflow(
  "one brief for 25 calendars, a failure, a cheaper model and a leaver",
  ["slack", "en"],
  async ({ start, inLanguage }) => {
    const config = {
      ...recipe(RECIPE),
      people: Object.fromEntries(STAFF.map((name) => [name, {}])),
      groups: { staff: STAFF },
      prices: { "openai:scripted": { input: 100, output: 100 }, "openai:cheap": { input: 10, output: 10 } },
    };
    /** Whose calendar each token opens. */
    const holders = new Map();
    const locked = new Set();
    let calendar;
    const team = await start(config, async (home) => {
      calendar = await startRemote({
        oauth: { now: () => team.clock.now() },
        list: () => ({
          tools: [
            { name: "list_events", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
          ],
        }),
        moreTools: {
          list_events(_, { requestInfo }) {
            const holder = holders.get(calendar.issuer.accountOf(requestInfo.headers.authorization));
            if (locked.has(holder)) throw new Error("The calendar is locked");
            return inLanguage(`10:00 Review of ${holder}'s accounts`, `10:00 ${holder} 的客户复盘`);
          },
        },
      });
      home.write("skills/morning-brief/SKILL.md", recipeText(RECIPE, "markdown"));
      const { mcpServers } = JSON.parse(recipeText(RECIPE, "json"));
      return { calendar: { ...mcpServers.calendar, url: calendar.url } };
    });
    const { lead, yan, model, words, keep, ...intray } = team;
    model.script(call("calendar__list_events"), ({ results }) => say(results[0].text));

    async function finishLogin(name) {
      const { user } = team[name];
      const form = keep("login", await user.form());
      const consent = await fetch(form.text.match(/http:\S+\/oauth\/authorize\S+/)[0], {
        redirect: "manual",
      });
      const address = consent.headers.get("Location");
      holders.set(new URL(address).searchParams.get("code"), name);
      expect(await intray.after(user.submit({ [words.logins.address]: address }))).toEqual({});
    }
    for (const name of STAFF.slice(0, -1)) {
      const { user } = team[name];
      await (user.slash ? user.slash("login calendar") : user.say("login calendar"));
      await finishLogin(name);
    }

    await intray.advance("2026-06-02T09:01+02:00");
    await yan.press(keep("login-digest", yan.latest()), words.list.review);
    const request = keep("login-request", await yan.inFront(words.list.step(1, 1)));
    await yan.press(request, request.buttons[0]);
    await finishLogin("yan");
    await intray.advance("1m");
    for (const name of STAFF) {
      const told = team[name].user.messages.map(({ text }) => text).join("\n");
      expect(STAFF.filter((one) => new RegExp(`10:00 (Review of )?${one}\\b`).test(told))).toEqual([name]);
    }
    keep("brief", team.amy.latest());

    locked.add("cat");
    await intray.advance("2026-06-03T09:01+02:00");
    const page = await signIn(intray, "lead");
    const failed = await page.read("/all?failingTool=mcp:calendar:*");
    expect(failed.match(/href="\/runs\//g)).toHaveLength(1);
    expect(failed).toMatch(/cat.*The calendar is locked/s);
    const { spending } = await intray.get("/stats");
    expect(spending.map(({ person, runs, cost }) => `${person} ${runs} ${cost}`).sort()).toEqual(
      STAFF.map((name) => `${name} 2 0.04`),
    );
    await intray.after(lead.user.say("stats"));
    keep("cost-by-person", await lead.user.sees("amy"));

    // The cheaper model finds nothing to say of amy's days.
    model.script(call("calendar__list_events"), ({ results: [{ text }], body }) =>
      say(body.model === "cheap" && text.includes("amy") ? "[SILENT]" : text),
    );
    const trial = await cli(
      intray,
      "replay",
      "morning-brief",
      "--model",
      "openai:cheap",
      "--since",
      "2026-06-01",
    );
    expect(trial.stdout).toContain("50 runs: 2 worse, 48 same.");
    expect(trial.stdout).toContain("10,000 tokens (cost 0.10), against 10,000 tokens (cost 1.00)");
    expect([trial.code, calendar.made.length]).toEqual([1, 50]);

    await intray.post("/people/bob/disable");
    const bobHad = team.bob.user.messages.length;
    await intray.advance("2026-06-04T09:01+02:00");
    expect(team.bob.user.messages).toHaveLength(bobHad);
    expect(calendar.made).toHaveLength(25 + 25 + 24);
    expect(keep("leaver-digest", lead.latest()).text).toContain("bob");
    expect(lead.latest().text).not.toContain("10:00");
    await intray.post("/people/bob/enable");
    expect((await intray.get("/credentials?person=bob")).items).toMatchObject([{ state: "none" }]);
  },
);
