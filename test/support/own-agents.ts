// The examples of docs/clients.md, run as they are written there.
import { execFile } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { LOOPBACK_GUARD, makeHome } from "./home.ts";
import { startModel } from "./model-server.ts";

function example(language) {
  return readFileSync("docs/clients.md", "utf8").match(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s"))[1];
}

/** Resolves when the program ends. */
export function runProgram(program, args, { input = "", ...options }) {
  return new Promise((done) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
    onTestFinished(() => child.kill("SIGKILL"));
  });
}

/** `env` has the client's two variables. */
export function runScalingScript(env) {
  const folder = makeHome({
    "scale.py": example("python"),
    kubectl: '#!/bin/sh\necho "$2 scaled with $3"\n',
  });
  chmodSync(join(folder.root, "kubectl"), 0o755);
  return runProgram("python3", ["scale.py"], {
    cwd: folder.root,
    env: { ...env, PATH: `${folder.root}:${process.env.PATH}` },
  });
}

/** A turn of the LangGraph agent's model. LangChain needs each call to have an id of its own. */
export const refunding = (order, amount) => ({
  calls: [{ id: order, name: "refund", args: { order, amount } }],
});

/** The LangGraph agent, with a model and a shop of its own. */
export async function startRefundAgent(env, task, ...script) {
  const folder = makeHome({ "agent.mjs": example("js") });
  symlinkSync(resolve("node_modules"), join(folder.root, "node_modules"));
  const model = await startModel();
  model.script(...script);
  const refunds = [];
  const shop = createServer(async (request, response) => {
    refunds.push(await json(request));
    response.end(`Refund ${refunds.length} is made.`);
  });
  await new Promise((listening) => shop.listen(0, "127.0.0.1", listening));
  onTestFinished(() => Promise.all([model.close(), shop.close().closeAllConnections()]));
  const settings = {
    MODEL: "anthropic:scripted",
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "made-up",
    SHOP_URL: `http://127.0.0.1:${shop.address().port}`,
    NODE_OPTIONS: LOOPBACK_GUARD,
  };
  const ended = runProgram(process.execPath, ["agent.mjs", task], {
    cwd: folder.root,
    env: { ...env, ...settings },
  });
  return { model, refunds, ended };
}
