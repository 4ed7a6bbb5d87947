// Three weeks of nightly inspections, from the recipe of that name.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { LOOPBACK_GUARD } from "../support/home.ts";
import { calls, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { recipe, recipeText } from "../support/recipes.ts";
import { workflow } from "./team.ts";

const CLOUD = fileURLToPath(new URL("../support/cloud-server.mjs", import.meta.url));
const inShanghai = (time) => `2027-${time}+08:00`;

workflow(
  "idle disks, a production deletion and a holiday",
  ["feishu", "zh"],
  async ({ start, inLanguage }) => {
    const config = recipe("Nightly inspection");
    const prepare = (home, world) => {
      config.providers.local.baseUrl = `${world.model.url}/v1`;
      world.configure();
      home.write("skills/inspection/SKILL.md", recipeText("Nightly inspection", "markdown"));
      home.write("cloud.json", { idle: [], deleted: [] });
      return {
        cloud: { command: process.execPath, args: [LOOPBACK_GUARD, CLOUD, join(home.root, "cloud.json")] },
      };
    };
    const { lead, ops, deputy, model, home, words, keep, ...intray } = await start(config, prepare, {
      at: inShanghai("01-25T10:00"),
    });
    const deleted = () => JSON.parse(home.read("cloud.json")).deleted;
    const fallIdle = (project, ...disks) =>
      home.write("cloud.json", { deleted: deleted(), idle: disks.map((disk) => ({ disk, project })) });
    model.script(({ results }) => {
      if (results.length === 0) return calls(["cloud__list_idle_disks"]);
      if (results.length > 1) return say(inLanguage("Idle disks are dealt with.", "闲置云盘已处理完毕。"));
      const idle = JSON.parse(results[0].text.match(/\[.*\]/s)[0]);
      return idle.length > 0 ? calls(...idle.map((disk) => ["cloud__delete_disk", disk])) : say("[SILENT]");
    });

    await intray.advance(inShanghai("01-28T20:00"));
    expect([lead, ops, deputy].flatMap(({ user }) => user.messages)).toEqual([]);

    const disks = Array.from({ length: 14 }, (_, at) => `disk-${String(at + 1).padStart(2, "0")}`);
    fallIdle("staging", ...disks);
    await intray.advance(inShanghai("01-29T09:01"));
    await intray.after(ops.user.say("inbox"));
    const list = keep("idle-disks", ops.latest());
    await ops.press(list, words.buttons.approveTicked, { ticked: disks.slice(0, 11) });
    expect(deleted()).toEqual(disks.slice(0, 11));
    await ops.press(ops.current(list), words.list.rejectRest);
    await intray.after(ops.user.submit({}));
    keep("idle-disks-decided", ops.current(list));
    expect([await intray.actions("ops"), deleted()]).toEqual([[], disks.slice(0, 11)]);

    const auditor = await signIn(intray, "wen");
    const rows = (await auditor.read("/audit/export?from=2027-01-29&to=2027-01-29")).split("\r\n");
    const about = (disk) => rows.filter((row) => row.includes(disk));
    expect(disks.map((disk) => about(disk).length)).toEqual(disks.map(() => 1));
    expect(about("disk-11")[0]).toMatch(/2027-01-29 09:01.*ops.*op-1011/);
    expect(about("disk-12")[0]).toContain(inLanguage("rejected", "拒绝"));

    fallIdle("staging");
    await intray.advance(inShanghai("02-03T20:00"));
    fallIdle("prod-pay", "disk-pay-old");
    await intray.advance(inShanghai("02-04T09:01"));
    await intray.after(lead.user.say("inbox"));
    const first = keep("two-person", lead.latest());
    await lead.press(first, words.buttons.approve);
    keep("two-person-approved", lead.current(first));
    await intray.after(deputy.user.say("inbox"));
    const second = keep("two-person-second", deputy.latest());
    expect(second.text).toContain(words.phrases.approvalGiven("lead", "chat"));

    await intray.advance(inShanghai("02-05T00:00"));
    const before = deputy.user.messages.length;
    await intray.advance(inShanghai("02-14T23:00"));
    expect([deputy.user.messages.length, deleted()]).toEqual([before, disks.slice(0, 11)]);
    await intray.advance(inShanghai("02-15T09:30"));
    keep("two-person-owner", ops.latest());
    await deputy.press(deputy.current(second), words.buttons.approve);
    expect(deleted().slice(11)).toEqual(["disk-pay-old"]);
    keep("two-person-done", deputy.current(second));
  },
);
