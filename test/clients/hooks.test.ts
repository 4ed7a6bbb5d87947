// `intray hook`, as a real process, against the real service.
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { HOOK_KINDS } from "../../src/cli/outside/hook-settings.ts";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { hookedAgent } from "../support/hooks.ts";

const DEPLOY = { command: "make deploy" };
const DEFER = { flags: ["--defer"] };
const blockedBy = (cause) => ({ code: 2, answer: undefined, stderr: expect.stringContaining(cause) });
const NOBODY_DECIDED = {
  answer: { permissionDecision: "deny", permissionDecisionReason: expect.stringContaining("Nobody decided") },
};

async function start(kind, entry, options) {
  const intray = await startWithClient(entry, options);
  const waiting = async (amount = 1) => {
    await expect.poll(intray.actions).toHaveLength(amount);
    return intray.actions();
  };
  return {
    intray,
    agent: hookedAgent(kind, intray),
    waiting,
    /** Resolves to what the hook then answers. */
    async decide(asking, type, rest) {
      const [action] = await waiting();
      expect((await intray.decide(action, type, rest)).status).toBe(200);
      return { ...(await asking), action };
    },
    callsOf: async ({ runId }) => (await intray.show(runId)).calls,
    letters: () => intray.unread(),
  };
}

/** A port where connections are accepted, and never answered. */
async function hungServer(onConnection = () => {}) {
  const server = createServer((socket) => socket.on("error", () => {}).resume());
  server.on("connection", onConnection);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

describe.each(HOOK_KINDS)("%s", (kind) => {
  test("a call is allowed once, an edit and a rejection reach the model, and the last message is one letter", async () => {
    const { agent, decide, callsOf, letters } = await start(kind);
    const first = agent.call("Bash", DEPLOY);
    const approved = await decide(first.before(), "approve");
    expect(approved).toMatchObject({ code: 0, action: { tool: "client:Bash", args: DEPLOY } });
    // Codex counts a bare "allow" as a failure of the hook.
    expect(approved.answer).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: kind === "codex" ? undefined : "allow",
    });
    expect((await first.before()).answer.permissionDecision).toBe("deny");
    await first.after(kind === "codex" ? "Deployed\n" : { stdout: "Deployed", stderr: "" });

    const second = agent.call("Bash", { command: "make clean" });
    const args = { command: "make clean | tee log" };
    expect((await decide(second.before(), "edit", { args })).answer).toMatchObject({
      permissionDecision: "allow",
      updatedInput: args,
      additionalContext: expect.stringContaining(args.command),
    });
    await second.after("Cleaned", { tool_input: args });

    const third = agent.call("Bash", { command: "make drop" }).before();
    expect((await decide(third, "reject", { message: "Not before Friday" })).answer).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("Not before Friday"),
    });

    for (const ended of [await agent.stop("It is live."), await agent.stop("It is live."), await agent.end()])
      expect(ended).toEqual({ code: 0, stderr: "" });
    expect(await letters()).toMatchObject([{ headline: "It is live." }]);
    expect(await callsOf(approved.action)).toMatchObject([
      { state: "done", result: expect.stringContaining("Deployed") },
      { state: "done", result: expect.stringContaining("Cleaned") },
      { state: "rejected" },
    ]);
  });
});

test("a read passes where its owner lets it, is judged by where it leads, and is not passed on", async () => {
  const rules = [{ tool: "client:Read", args: { reaches: "/srv/secrets/*" }, deny: "Keys are private." }];
  const { intray, agent } = await start(
    "claude-code",
    { interruptOn: { "client:Read": false } },
    { config: { rules } },
  );
  const read = agent.call("Read", { file_path: "notes.md" });
  expect((await read.before()).answer).toEqual({ hookEventName: "PreToolUse", permissionDecision: "allow" });
  expect(await read.after("What the file holds")).toEqual({ code: 0, stderr: "" });
  const { answer } = await agent.call("Read", { file_path: "../secrets/key" }).before();
  expect(answer.permissionDecisionReason).toContain("Keys are private.");
  await agent.stop("Nothing to do.");
  const [letter] = await intray.all();
  const run = await intray.show(letter.runId);
  expect(run.calls).toMatchObject([{ state: "done", effect: false }, {}]);
  expect(JSON.stringify(run)).not.toContain("What the file holds");
});

test("an outcome counts only for the call that was approved, and a failure is one", async () => {
  const { agent, decide, callsOf } = await start("claude-code");
  const call = agent.call("Bash", DEPLOY);
  const { action } = await decide(call.before(), "approve");
  const others = [
    { tool_use_id: "another" },
    { session_id: "another" },
    { tool_name: "Monitor" },
    { tool_input: { command: "ls" } },
  ];
  const ended = await Promise.all(others.map((changes) => call.after("Fine", changes)));
  expect(ended.map(({ code }) => code)).toEqual([0, 0, 0, 1]);
  await call.fail("Exit code 2\nNo rule for deploy");
  expect(await callsOf(action)).toMatchObject([
    { state: "failed", result: "Exit code 2\nNo rule for deploy" },
  ]);
});

test("Codex's failed command is not shown as done, and a patch in a command asks once", async () => {
  const { intray, agent, decide, callsOf } = await start("codex");
  const failing = agent.call("Bash", DEPLOY);
  const { action } = await decide(failing.before(), "approve");
  const transcript_path = join(intray.home.parent, "rollout.jsonl");
  const entry = (id, exit_code) =>
    JSON.stringify({ type: "event_msg", payload: { type: "item_completed", item: { id, exit_code } } });
  writeFileSync(transcript_path, `${entry(`${failing.id}0`, 0)}\n${entry(failing.id, 3)}\n`);
  await failing.after("No rule\n", { transcript_path });

  const command = "*** Begin Patch\n*** Add File: a.txt\n+hi\n*** End Patch";
  const shell = agent.call("Bash", { command: `apply_patch <<'EOF'\n${command}\nEOF` });
  await decide(shell.before(), "approve");
  const patch = agent.call("apply_patch", { command }, { parent_tool_use_id: shell.id });
  expect(await patch.before()).toEqual({ code: 0, stderr: "", answer: { hookEventName: "PreToolUse" } });
  await patch.after("A a.txt");
  const another = agent.call(
    "apply_patch",
    { command: command.replace("hi", "bye") },
    { parent_tool_use_id: shell.id },
  );
  await decide(another.before(), "reject");
  expect(await callsOf(action)).toMatchObject([
    { state: "failed", result: "Exit code 3\nNo rule" },
    { state: "done", result: "A a.txt" },
    { state: "rejected" },
  ]);
});

test("a session that breaks down is a problem, and one that a person leaves is not", async () => {
  const { agent, letters } = await start("claude-code");
  await agent.end("prompt_input_exit");
  expect(await letters()).toEqual([]);
  await agent.send({ hook_event_name: "StopFailure", error: "rate_limit" });
  await agent.end();
  // Resumed, it ends with no word.
  await agent.end();
  expect((await letters()).map(({ status }) => status)).toEqual(["failed", "failed"]);
  expect((await letters()).map(({ headline }) => headline).sort()).toEqual([
    expect.stringContaining("ended without a last message"),
    "Claude Code stopped with an error. rate_limit",
  ]);
});

test("a last message that does not get through is sent once, when this session or a later one ends", async () => {
  const { agent, letters } = await start("claude-code");
  const cutOff = async (text) => {
    const INTRAY_URL = await hungServer(() => stopping.child.kill("SIGKILL"));
    const stopping = agent.stop(text, { env: { INTRAY_URL } });
    await stopping;
  };
  const headlines = async () => (await letters()).map(({ headline }) => headline).sort();
  await cutOff("Monday is done.");
  await agent.end();
  expect(await headlines()).toEqual(["Monday is done."]);

  await cutOff("Tuesday is done.");
  const later = {
    hook_event_name: "Stop",
    session_id: "later",
    last_assistant_message: "Wednesday is done.",
  };
  expect(await agent.send(later)).toEqual({ code: 0, stderr: "" });
  await agent.end();
  expect(await headlines()).toEqual(["Monday is done.", "Tuesday is done.", "Wednesday is done."]);
});

test("whatever goes wrong before a call blocks it, and at other events never sends the model on", async () => {
  const { intray, agent } = await start("codex");
  const before = (options) => agent.call("Bash", DEPLOY).before(options);
  const wrongToken = { env: { INTRAY_CLIENT_TOKEN: "wrong" } };
  const throwing =
    "--import=data:text/javascript,process.stdin.on(%22end%22,()=>setImmediate(()=>{throw(Error(%22Boom%22))}))";
  const hung = { INTRAY_URL: await hungServer() };
  // The others run one at a time during its wait, so that none is slowed past its own deadline.
  const unanswered = before({ env: hung });
  expect(await agent.send("{")).toEqual(blockedBy("not a JSON object"));
  expect(await agent.send("")).toEqual(blockedBy("not a JSON object"));
  expect(await agent.send({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: {} })).toEqual(
    blockedBy("no tool_use_id"),
  );
  expect(await before({ env: { INTRAY_URL: "" } })).toEqual(blockedBy("Set INTRAY_URL"));
  expect(await before(wrongToken)).toEqual(blockedBy("knows no client"));
  expect(await before(DEFER)).toEqual(blockedBy("Claude Code only"));
  expect(await before({ flags: ["--timeout", "soon"] })).toEqual(blockedBy("--timeout is"));
  expect(await before({ env: { NODE_OPTIONS: throwing, ...hung } })).toEqual(blockedBy("Boom"));
  const atAStop = [
    agent.stop("Done.", wrongToken),
    agent.stop("Done.", { flags: ["--no-such"] }),
    agent.send('{"hook_event_name":"Stop","last'),
  ];
  for (const ended of atAStop) expect(await ended).toMatchObject({ code: 1, answer: undefined });
  expect(await unanswered).toEqual(blockedBy("Cannot get through"));
  expect(await intray.all()).toEqual([]);
});

test("a hook that is stopped, loses its agent or runs out of time withdraws its ask, and defers no call that cannot be resumed", async () => {
  const { agent, waiting } = await start("claude-code");
  const [stopped, orphaned] = ["a", "b"].map((command) => agent.call("Bash", { command }).before());
  await waiting(2);
  const flags = ["--defer", "--timeout", "12"];
  const late = [
    agent.call("Bash", DEPLOY).before({ flags, env: { CLAUDE_CODE_ENTRYPOINT: "cli" } }),
    agent.call("Bash", DEPLOY, { agent_id: "a1" }).before({ flags }),
  ];
  stopped.child.kill("SIGTERM");
  orphaned.child.stdout.destroy();
  expect(await stopped).toEqual(blockedBy("SIGTERM"));
  expect(await orphaned).toEqual(blockedBy("The agent has gone"));
  expect(await Promise.all(late)).toMatchObject([NOBODY_DECIDED, NOBODY_DECIDED]);
  await waiting(0);
});

test("a hook that is killed has its ask withdrawn when its own session ends", async () => {
  const { intray, agent, waiting } = await start("claude-code");
  const killed = agent.call("Bash", DEPLOY).before();
  const [action] = await waiting();
  agent.call("Bash", { command: "make clean" }, { session_id: "another" }).before();
  await waiting(2);
  killed.child.kill("SIGKILL");
  await killed;
  await agent.stop("I could not wait.");
  expect(await agent.end()).toMatchObject({ code: 0 });
  expect(await waiting()).toMatchObject([{ args: { command: "make clean" } }]);
  expect((await intray.decide(action, "approve")).status).toBe(409);
});

test("an ask that is in outlasts a restart", async () => {
  const { intray, agent, waiting, decide } = await start("claude-code");
  const asking = agent.call("Bash", DEPLOY).before();
  await waiting();
  const listen = new URL(intray.service().url).host;
  await intray.stop();
  intray.configure({ listen, clients: { nightly: { owner: "lead", token: CLIENT_TOKEN } } });
  await intray.start();
  expect((await decide(asking, "approve")).answer.permissionDecision).toBe("allow");
});

test("of two calls that wait, one is deferred overnight and resumed, and the other leaves no card", async () => {
  const { intray, agent, waiting, letters } = await start("claude-code");
  const calls = [agent.call("Bash", DEPLOY), agent.call("Bash", DEPLOY)];
  const decisions = (await Promise.all(calls.map((call) => call.before(DEFER)))).map(
    ({ answer }) => answer.permissionDecision,
  );
  expect(decisions.toSorted()).toEqual(["defer", "deny"]);
  await agent.end();
  await intray.advance("10h");
  expect(await letters()).toEqual([]);
  await intray.decide((await waiting())[0], "approve");
  const resumed = await calls[decisions.indexOf("defer")].before(DEFER);
  expect(resumed.answer.permissionDecision).toBe("allow");
});
