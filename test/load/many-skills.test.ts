import { expect, test } from "vitest";
import { skillLoaderFor } from "../../src/skills/loader.ts";
import { makeHome } from "../support/home.ts";
import { startIntray } from "../support/intray.ts";

const IDS = Array.from({ length: 60 }, (_, index) => `shop-${index + 10}`);
const count = (files, description) => files.filter(({ skill }) => skill?.description === description).length;

test("after a change to many skills a listing may lag behind, and a run never does", async () => {
  const home = makeHome();
  const writeAll = (description) => {
    for (const id of IDS) home.writeSkill(id, { description });
  };
  const loader = skillLoaderFor(home.paths);
  writeAll("Old.");
  expect(count(loader.list(), "Old.")).toBe(60);

  await loader.readAll();
  let isAskedToRead = false;
  loader.onNewText = () => {
    isAskedToRead = true;
  };
  writeAll("Newer.");
  const listed = loader.list();
  expect([count(listed, "Newer."), count(listed, "Old."), isAskedToRead]).toEqual([25, 35, true]);
  expect(loader.find(IDS.at(-1)).skill.description).toBe("Newer.");

  expect(count(await loader.readAll(), "Newer.")).toBe(60);
  expect(count(loader.list(), "Newer.")).toBe(60);
});

test("the service lists every skill from its start, and catches up on a large change by itself", async () => {
  const intray = await startIntray({
    skills: Object.fromEntries(IDS.map((id) => [id, { description: "Old." }])),
  });
  const described = async (text) =>
    (await intray.get("/skills")).items.filter(({ description }) => description === text).length;
  expect(await described("Old.")).toBe(60);

  for (const id of IDS) intray.home.writeSkill(id, { description: "Newer." });
  await intray.after(described("Newer."));
  expect(await described("Newer.")).toBe(60);
});
