// How long the event loop stands still under the largest inputs. The aim is 250 ms at most.
import { expect, test } from "vitest";
import { renderArgs, renderText } from "../../src/lib/templates.ts";
import { HAS_DOVECOT, mail } from "../mail/mail.ts";
import { fakeClock } from "../support/clock.ts";
import { startDovecot } from "../support/dovecot.ts";
import { MONDAY, serve, startIntray } from "../support/intray.ts";
import { deliver } from "../support/replicas.ts";
import { makeWorld, PEOPLE } from "../support/world.ts";

const MANY = 3000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const cpuMs = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};

/** Prints the longest time between two turns of the event loop, and the most of it that was not spent waiting for a core. */
async function measure(name, work) {
  const start = performance.now();
  let last = { at: start, cpu: cpuMs() };
  let [stall, busy] = [0, 0];
  const tick = () => {
    const now = { at: performance.now(), cpu: cpuMs() };
    stall = Math.max(stall, now.at - last.at);
    busy = Math.max(busy, Math.min(now.at - last.at, now.cpu - last.cpu));
    last = now;
  };
  const timer = setInterval(tick, 1);
  const result = await work();
  tick();
  clearInterval(timer);
  const ms = (value) => `${value.toFixed(0).padStart(5)} ms`;
  const note = typeof result === "string" ? `  ${result.slice(0, 60)}` : "";
  process.stdout.write(
    `${name.padEnd(44)} longest stall ${ms(stall)}, on a core ${ms(busy)}, in all ${ms(last.at - start)}${note}\n`,
  );
  return result;
}

const STEPS = { steps: [{ id: "look", tool: "mcp:shop:status" }] };

test("schedules", async () => {
  const schedule = (index) => ({ skill: "sweep", cron: `${index % 5}-59/5 * * * *` });
  const triggers = Object.fromEntries(times(50, (index) => [`sweep-${index}`, schedule(index)]));
  const intray = await startIntray({ skills: { sweep: STEPS }, config: { triggers } });
  await intray.stop();
  await measure("50 five-minute schedules, 64 hours down", () => intray.restart("2026-06-04T02:00:00+02:00"));
  const [{ missed }] = await intray.stored("select sum(times) as missed from notices where kind = 'missed'");
  expect(Number(missed)).toBe(50 * 767);
  await measure("the same, 30 days down", () => intray.restart("2026-07-04T02:00:00+02:00"));
});

test("templates", async () => {
  const rows = times(10_000, (id) => ({ id, name: `Customer ${id}`, amount: id % 97 }));
  const scope = {
    values: { rows, text: "a line <b>of</b> text\n".repeat(50_000) },
    timezone: "Europe/Berlin",
  };
  const cases = {
    "a range of 40 million": "{{ (1..40000000) | join }}",
    "a range of 10 million, sorted": "{{ (1..10000000) | sort_natural | size }}",
    "a range of 100,000, sorted": "{{ (1..100000) | sort_natural | uniq | join }}",
    "a test of each item": '{{ (1..5000000) | where_exp: "n", "n > 1" | size }}',
    "a search for each item": '{{ rows | where_exp: "row", "rows contains row.id" | size }}',
    "nested loops": "{% for a in rows %}{% for b in rows %}{% endfor %}{% endfor %}",
    "a text that doubles":
      '{% assign s = "a " %}{% for n in (1..22) %}{% assign s = s | append: s %}{% endfor %}{{ s | split: "" | sort | size }}',
    "a capture that doubles":
      "{% capture s %}a {% endcapture %}{% for n in (1..26) %}{% capture s %}{{ s }}{{ s }}{% endcapture %}{% endfor %}{{ s | lines | size }}",
    "a megabyte, letter by letter": '{{ text | split: "" | sort_natural | uniq | size }}',
    "a megabyte, repeated": "{% for row in rows limit: 400 %}{{ text }}{% endfor %}",
    "dates in a loop": '{% for row in rows %}{{ row.id | date: "%F" }}{% endfor %}',
    "a megabyte, compared by lines": "{% assign all = text | lines %}{{ all | without: all | size }}",
    "a comparison in a loop": "{% for row in rows %}{{ row | without: rows | size }}{% endfor %}",
    "a long list, written in a loop":
      "{% assign all = (1..100000) %}{% for row in rows %}{{ all }}{% endfor %}",
    "ranges in a loop": "{% for row in rows %}{% assign all = (1..100000) %}{% endfor %}",
    "a megabyte, escaped in a loop": "{% for row in rows %}{{ text | url_encode | size }}{% endfor %}",
    "a line for each of 10,000 rows":
      "{% for row in rows %}{{ row.name | upcase }}: {{ row.amount }}\n{% endfor %}",
  };
  for (const [name, template] of Object.entries(cases))
    await measure(name, () => {
      try {
        if (template.startsWith("{{")) renderArgs({ template }, scope);
        else renderText(template, scope);
        return "rendered";
      } catch (error) {
        expect(error.message).toMatch(/template may/);
        return error.message;
      }
    });
});

test("skills", async () => {
  const skills = Object.fromEntries(
    times(MANY, (index) => [
      `skill-${index}`,
      { description: `Looks after shop ${index}.`, ...(index % 2 && STEPS) },
    ]),
  );
  const clock = fakeClock(MONDAY);
  const world = await makeWorld({
    skills,
    slack: true,
    now: clock.now,
  });
  const intray = await measure("3,000 skills: start", () => serve(world, clock));
  const answerTo = async (text) => {
    const before = intray.lead.messages.length;
    await intray.lead.say(text);
    await expect.poll(() => intray.lead.messages.length, { timeout: 30_000 }).toBeGreaterThan(before);
    await intray.settle();
  };
  const openPicker = async () => {
    await intray.lead.slash();
    await expect.poll(() => intray.lead.modal, { timeout: 30_000 }).toBeTruthy();
  };
  await measure("a change to one, and its run", () => {
    world.home.writeSkill("skill-1", { tools: ["mcp:shop:*"], ...STEPS }, "Changed.");
    return intray.run("skill-1");
  });
  const { items } = await measure("listing", () => intray.get("/skills"));
  expect(items.length).toBeGreaterThan(MANY);
  await measure("status", () => intray.get("/status"));
  await measure("`skills` in chat", () => answerTo("skills"));
  await measure("the picker", () => openPicker());
  await measure("a reload", () => intray.reconfigure({}));
  for (const id of Object.keys(skills)) world.home.writeSkill(id, { tools: ["mcp:shop:*"] }, "Changed.");
  await measure("a change to all, and a listing", () => intray.after(intray.get("/skills")));
});

test("people", async () => {
  const entry = (index) => ({ slack: `U${index}X`, timezone: "Europe/Berlin", escalateTo: "lead" });
  const people = {
    ...PEOPLE,
    ...Object.fromEntries(times(MANY, (index) => [`person-${index}`, entry(index)])),
  };
  const groups = { everyone: Object.keys(people) };
  const refund = {
    steps: [{ id: "pay", tool: "mcp:shop:refund", args: { order: "{{ input }}", amount: 5 } }],
  };
  const intray = await startIntray({ skills: { sweep: STEPS, refund } });
  const reload = async (name, changes) => {
    intray.configure({ people, groups, ...changes });
    expect(await measure(name, () => intray.after(intray.service().reload()))).toEqual([]);
  };
  for (let order = 0; order < 500; order++)
    await intray.request("POST", "/runs", { skill: "refund", input: `order-${order}` });
  await intray.settle();
  await reload("3,000 people join", {});
  await reload("a reload that changes nothing", {});
  await reload("a new rule, with 500 Actions waiting", {
    rules: [{ tool: "mcp:shop:refund", approvers: ["ops"] }],
  });
  await reload("a schedule for each of them", {
    triggers: { brief: { skill: "sweep", cron: "0 8 * * *", owner: "@everyone" } },
  });
  await measure("status", () => intray.get("/status"));
  await reload("3,000 people leave", { people: PEOPLE, groups: {} });
});

test("urgent runs", async () => {
  const alerts = {
    skill: "sweep",
    webhook: { secret: "secret" },
    each: "input.items",
    urgent: true,
    escalateAfter: "15m",
    group: { by: "{{ input.id }}", wait: "1h" },
  };
  const intray = await startIntray({
    slack: true,
    skills: { sweep: STEPS },
    config: { triggers: { alerts } },
  });
  await measure("3,000 urgent events in three deliveries", async () => {
    for (let first = 0; first < MANY; first += 1000)
      await deliver(intray.service(), "alerts", { items: times(1000, (id) => ({ id: first + id })) });
  });
  // As when all workers are busy: the runs are due, and stay queued.
  intray.stored(`update runs set "gatherUntil" = null`);
  await measure("a pass of the planner over them", () => intray.reconfigure({}));
  await measure("their owner is told of them all", () => intray.advance("2m"));
  await measure("they all escalate", () => intray.advance("15m"));
  await measure("everyone is reminded", () => intray.advance("30m"));
  expect(intray.stored(`select id from runs where "escalatedAt" is not null`)).toHaveLength(MANY);
});

test.runIf(HAS_DOVECOT)("mail", async () => {
  const dovecot = await startDovecot();
  const desk = { skill: "sweep", mail: { ...dovecot.settings, from: "*@example.test" }, group: "1h" };
  const intray = await startIntray({ skills: { sweep: STEPS }, config: { triggers: { desk } } });
  const receive = async (name, messages) => {
    await intray.stop();
    await dovecot.deliver(...messages);
    await measure(name, () => intray.start());
  };
  await receive(
    "500 mails in one poll",
    times(500, (index) => mail(`Order ${index}`)),
  );
  const row = "<tr><td>An order</td><td>120</td></tr>\r\n";
  await receive("a mail of 2 MB of HTML", [
    mail("Orders", { "Content-Type": "text/html" }, `<table>${row.repeat(50_000)}</table>`),
  ]);
  const attached = { "Content-Type": "application/zip", "Content-Transfer-Encoding": "base64" };
  await receive("a mail of 24 MB", [mail("Archive", attached, `${"QUJD".repeat(19)}\r\n`.repeat(310_000))]);
  expect(intray.stored("select sum(sightings) as mails from runs")).toEqual([{ mails: 502 }]);
});
