// An operator of 25 colleagues, from the recipe of a morning brief for everyone.
import { expect } from "vitest";
import { parse } from "yaml";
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
/** They have had the brief for over a month by the time that everyone gets it. */
const PILOT = STAFF.slice(0, 2);

workflow(
  "one brief for 25 calendars, a failure, a cheaper model and a leaver",
  ["slack", "en"],
  async ({ start, inLanguage }) => {
    const config = {
      ...recipe(RECIPE),
      people: Object.fromEntries(STAFF.map((name) => [name, {}])),
      groups: { staff: PILOT },
      prices: { "openai:scripted": { input: 100, output: 100 }, "openai:cheap": { input: 10, output: 10 } },
    };
    /** Whose calendar each token opens. */
    const holders = new Map();
    const locked = new Set();
    let calendar;
    const team = await start(
      config,
      async (home) => {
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
              const day = new Date(team.clock.now()).toISOString().slice(0, 10);
              return inLanguage(
                `${day} 10:00 Review of ${holder}'s accounts`,
                `${day} 10:00 ${holder} 的客户复盘`,
              );
            },
          },
        });
        home.write("skills/morning-brief/SKILL.md", recipeText(RECIPE, "markdown"));
        const { mcpServers } = JSON.parse(recipeText(RECIPE, "json"));
        return { calendar: { ...mcpServers.calendar, url: calendar.url } };
      },
      { at: "2026-04-29T10:00+02:00" },
    );
    const { lead, bob, yan, model, words, keep, ...intray } = team;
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
    async function logIn(name) {
      const { user } = team[name];
      await (user.slash ? user.slash("login calendar") : user.say("login calendar"));
      await finishLogin(name);
    }
    /** Changes intray.yaml as it stands, while Intray runs. */
    async function editConfig(change) {
      const saved = parse(intray.home.read("intray.yaml"));
      change(saved);
      expect(await intray.reconfigure(saved)).toEqual([]);
    }

    for (const name of PILOT) await logIn(name);
    await intray.advance("2026-06-01T10:00+02:00");
    await editConfig(({ groups }) => groups.staff.push(...STAFF.slice(PILOT.length)));
    for (const name of STAFF.slice(PILOT.length, -1)) await logIn(name);
    await intray.advance("2026-06-02T09:01+02:00");
    await yan.press(keep("login-digest", yan.latest()), words.digest.review);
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
    // The figures are for the last 14 days, which hold ten briefs for those in the pilot.
    const { spending } = await intray.get("/stats");
    expect(spending.map(({ person, runs, cost }) => `${person} ${runs} ${cost.toFixed(2)}`).sort()).toEqual(
      STAFF.map((name) => (PILOT.includes(name) ? `${name} 10 0.20` : `${name} 2 0.04`)),
    );
    const stats = await page.read("/stats");
    const rows = stats.split("<tr").map((row) => row.replace(/<[^>]*>/g, " "));
    for (const { person, cost } of spending)
      expect(rows).toContainEqual(expect.stringMatching(`\\b${person}\\b[^]* ${cost.toFixed(2)}`));
    await intray.after(lead.user.say("stats"));
    keep("cost-by-person", await lead.user.sees("amy"));

    // The cheaper model finds nothing to say of two of amy's days: one four weeks ago, and one before the month began.
    model.script(call("calendar__list_events"), ({ results: [{ text }], body }) =>
      say(body.model === "cheap" && /(04-30|05-06) .*amy/.test(text) ? "[SILENT]" : text),
    );
    const readsBefore = calendar.made.length;
    const trial = await cli(
      intray,
      ..."replay morning-brief --model openai:cheap --since 30d --limit 500".split(" "),
    );
    // From 5 May, the pilot's two have had 22 briefs each, and the other 23 have had two.
    expect(trial.stdout).toContain("90 runs: 1 worse, 89 same.");
    expect(trial.stdout).toMatch(/^worse +r\w+ +amy/m);
    expect(trial.stdout).toContain("18,000 tokens (cost 0.18), against 18,000 tokens (cost 1.80)");
    expect([trial.code, calendar.made.length]).toEqual([1, readsBefore]);

    const bobsPage = await signIn(intray, "bob");
    expect((await bobsPage.get("/all")).status).toBe(200);
    await editConfig((saved) => {
      saved.model = "openai:cheap";
      saved.groups.staff = STAFF.filter((name) => name !== "bob");
      delete saved.people.bob;
    });
    const [bobHad, requestsBefore] = [bob.user.messages.length, model.requests.length];
    await intray.advance("2026-06-04T09:01+02:00");
    const requests = model.requests.slice(requestsBefore);
    expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(["cheap"]));
    expect(calendar.made).toHaveLength(readsBefore + 24);
    expect(JSON.stringify(requests.map(({ results }) => results))).not.toContain("bob");
    expect(bob.user.messages).toHaveLength(bobHad);

    await intray.after(bob.user.say("run morning-brief"));
    keep("leaver-refused", await bob.user.sees(words.access.howToAsk));
    expect((await bobsPage.get("/all")).status).toBe(401);
    const accounts = await intray.stored("select person from accounts order by person");
    expect(accounts.map(({ person }) => person)).toEqual(STAFF.filter((name) => name !== "bob"));
    expect(calendar.made).toHaveLength(readsBefore + 24);
  },
  // Five weeks pass in it.
  { timeout: 240_000 },
);
