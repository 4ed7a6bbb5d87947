import { EventDispatcher } from "@larksuiteoapi/node-sdk";
import { expect, test } from "vitest";
import { SILENT } from "../../adapters/feishu/api.ts";
import { Background } from "../../adapters/feishu/background.ts";
import { listen } from "../../adapters/feishu/listeners.ts";
import { adapterWords } from "../../src/cards/seam/adapter-helpers.ts";
import { MANIFEST } from "../support/feishu/index.ts";
import { ROUTES } from "../support/feishu/open-api.ts";
import { connect } from "./harness.ts";
import { APPROVAL } from "./samples.ts";

/** Without these, the stand-in delivers no message from a person or from a group. */
const TO_HEAR = ["im:message.p2p_msg:readonly", "im:message.group_at_msg:readonly"];

const NOT_OFFERED_TO_ALL = "im.message.updated_v1";

test("the manifest asks for the scopes that the adapter uses, and no others", async () => {
  const { feishu, adapter, host, ops } = await connect();
  const ref = await adapter.post(ops.id, APPROVAL, "ping-1");
  await adapter.update(ref, APPROVAL);
  await adapter.postText(ops.id, "Hello", "note-1", ref);
  await adapter.buzz(ops.id, ref, "app");
  await adapter.find(ops.id, "ping-1", host.time);
  await adapter.files.upload({ name: "a.txt", content: Buffer.from("a") });
  await ops.share([{ name: "b.txt", content: "b" }]);
  (await host.heard[0].files[0].open()).resume();
  await ops.mention(feishu.channel("oc_team"), "inbox");
  await feishu.until(() => feishu.slashCommands.length > 0);
  expect(host.heard).toHaveLength(TO_HEAR.length);

  const used = new Set([
    ...TO_HEAR,
    "im:message.urgent",
    ...feishu.calls.flatMap(({ method }) => ROUTES[method].scope ?? []),
  ]);
  expect(MANIFEST.scopes.tenant.toSorted()).toEqual([...used].sort());
  expect(MANIFEST.scopes.user).toEqual([]);
});

test("it subscribes to the events and callbacks that the adapter listens for, and no others", () => {
  const builtIn = new EventDispatcher({ logger: SILENT }).handles;
  const heard = [...listen({}, new Background(() => undefined)).handles.keys()].filter(
    (type) => !builtIn.has(type) && type !== NOT_OFFERED_TO_ALL,
  );
  expect(MANIFEST.callbacks).toEqual(heard.filter((type) => type.startsWith("card.")));
  expect(MANIFEST.events).toEqual(heard.filter((type) => !type.startsWith("card.")));
});

test("each menu item is a command, named in both languages", () => {
  for (const { event_key, name } of MANIFEST.menu) {
    expect(adapterWords().slashCommands).toHaveProperty(event_key);
    expect(Object.keys(name)).toEqual(["en_us", "zh_cn"]);
  }
});
