// The recipes of the docs, and what they need around them.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { fakeClock } from "./clock.ts";
import { LOOPBACK_GUARD } from "./home.ts";
import { MONDAY, serve } from "./intray.ts";
import { call } from "./model-server.ts";
import { approveServers, makeWorld } from "./world.ts";

export const SECRET = "a-secret-for-hooks";

/** The first example in that language under the heading. */
export function recipeText(heading, language) {
  const section = readFileSync("docs/recipes.md", "utf8").split(`\n## ${heading}\n`)[1];
  return section.match(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s"))[1];
}

export function recipe(heading, site = "") {
  const text = recipeText(heading, "yaml").replace(/\$\{\w+_SECRET\}/g, SECRET);
  return parse(text.replace("https://wiki.acme.com", site), { merge: true });
}

/** `prepare` is given the home and the rest of the world, and returns the MCP servers. */
export async function startRecipe(config, prepare, { at = MONDAY, ...options } = {}) {
  const clock = fakeClock(at);
  const world = await makeWorld({ config, ...options, now: clock.now });
  const servers = (await prepare(world.home, world)) ?? {};
  world.home.write(".mcp.json", { mcpServers: { files: { command: "none", disabled: true }, ...servers } });
  await approveServers(world.home, world.env);
  const intray = await serve(world, clock);
  const deliver = (trigger, event, headers) =>
    intray.after(
      fetch(`${intray.service().url}/hooks/${trigger}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${SECRET}`, ...headers },
        body: typeof event === "string" ? event : JSON.stringify(event),
      }),
    );
  return { ...intray, deliver, github: () => JSON.parse(intray.home.read("github.json")) };
}

export const PULL = {
  number: 7,
  title: "Faster checkout",
  html_url: "https://github.com/acme/shop/pull/7",
  head: { sha: "aaa" },
};

export function withGitHub(home) {
  home.write("github.json", { made: [], pull: PULL });
  const program = fileURLToPath(new URL("github-server.mjs", import.meta.url));
  return {
    github: { command: process.execPath, args: [LOOPBACK_GUARD, program, join(home.root, "github.json")] },
  };
}

export function withKubectl(home) {
  home.write("bin/kubectl", '#!/bin/sh\necho "$@" | tee -a commands\n');
  chmodSync(join(home.root, "bin/kubectl"), 0o755);
  vi.stubEnv("PATH", `${join(home.root, "bin")}:${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
}

export const kubectl = (words, reason) =>
  call("exec", { program: "kubectl", args: words.split(" ") }, reason);
