import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

async function withAction() {
  const intray = await startIntray();
  intray.model.script(say("A letter."));
  await intray.run("support");
  await intray.post("/digest");
  intray.model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Finished."));
  await intray.run("support");
  const { url } = intray.service();
  const send = (path, options) => fetch(new URL(path, url), { redirect: "manual", ...options });
  const signIn = async (person) => {
    const { link } = intray
      .service()
      .signInLinks()
      .find((entry) => entry.person === person);
    return (await send(link)).headers.get("Set-Cookie").split(";")[0];
  };
  const [action] = await intray.actions();
  const approve = (headers, path = "/act") =>
    send(path, { method: "POST", headers, body: `intent=approve:${action.id}` });
  return { intray, url, send, signIn, action, approve };
}

test("nothing is shown without a good link, and a link is good for a day", async () => {
  const { intray, send, signIn, action } = await withAction();
  const [{ link }] = intray.service().signInLinks();
  const cookie = await signIn("lead");
  const forged = link.replace(/pass=\w+/, `pass=${Buffer.from("ops").toString("base64url")}`);
  const linkAsCookie = `${cookie.split("=")[0]}=${new URL(link).searchParams.get("pass")}`;
  for (const path of ["/", "/all", "/live", `/runs/${action.runId}`, forged])
    expect((await send(path)).status).toBe(401);
  expect((await send("/", { headers: { cookie: linkAsCookie } })).status).toBe(401);

  await intray.advance("1d");
  expect([(await send(link)).status, (await send("/", { headers: { cookie } })).status]).toEqual([401, 200]);
});

test("a change needs a POST from the page's own origin, by the right person", async () => {
  const { intray, url, send, signIn, action, approve } = await withAction();
  const [cookie, bystander] = [await signIn("lead"), await signIn("ops")];
  for (const origin of [
    {},
    { Origin: "null" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: "https://evil.example" },
  ]) {
    expect((await approve({ cookie, ...origin })).status).toBe(403);
  }
  expect((await approve({ Origin: url })).status).toBe(401);
  await approve({ cookie: bystander, Origin: url });
  expect((await send(`/runs/${action.runId}`, { headers: { cookie: bystander } })).status).toBe(403);
  expect(await intray.actions()).toHaveLength(1);

  const approved = await approve({ cookie, Origin: url }, "/act?from=//evil.example");
  expect([approved.status, approved.headers.get("Location")]).toEqual([303, "/"]);
  expect(await intray.actions()).toEqual([]);
});

test("GET and HEAD on every address in every page and card change nothing", async () => {
  const { intray, send, signIn, action } = await withAction();
  const headers = { cookie: await signIn("lead") };
  const before = await intray.events();
  const paths = new Set([
    "/",
    `/act?intent=approve:${action.id}`,
    `/api/actions/${action.id}/decision?type=approve`,
  ]);
  for (const path of paths) {
    await send(path, { method: "HEAD", headers });
    const html = await (await send(path, { headers })).text();
    for (const [, found] of html.matchAll(/(?:href|action|src)="(\/[^"]*)"/g)) paths.add(found);
  }
  await intray.settle();
  expect(paths.size).toBeGreaterThan(15);
  expect(await intray.events()).toEqual(before);
});
