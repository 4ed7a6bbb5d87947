// A real clone of a real bare repository, which the real gh takes for one on GitHub.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const HAS_GH = spawnSync("gh", ["--version"]).status === 0;
if (!HAS_GH) console.warn("gh was not found, so the tests that publish a change are skipped.");

export const CODER = `sh ${fileURLToPath(new URL("coder.sh", import.meta.url))}`;
/** It fails while any file says "bug", and leaves a file behind. */
export const GATE = "echo log > gate.log; ! grep -rn bug api web lib && echo All good";
const URL_OF_ORIGIN = "https://github.com/acme/app.git";

export async function makeRepo(home) {
  const [path, bare] = [join(home.root, "app"), join(home.root, "origin.git")];
  const git = (cwd, ...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args], {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  for (const file of ["api/a.txt", "web/w.txt", "lib/l.txt"]) home.write(`app/${file}`, "fine\n");
  home.write("app/.gitignore", "ignored\n");
  git(home.root, "init", "--bare", "-b", "main", bare);
  git(path, "init", "-b", "main");
  git(path, "add", ".");
  git(path, "commit", "-m", "First");
  git(path, "remote", "add", "origin", URL_OF_ORIGIN);
  git(path, "config", `url.${bare}.insteadOf`, URL_OF_ORIGIN);
  git(path, "push", "origin", "main");
  const main = git(bare, "rev-parse", "main");
  const branches = (cwd) =>
    git(cwd, "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads")
      .split("\n")
      .filter((line) => line !== `main ${main}`);

  return {
    path,
    git: (...args) => git(path, ...args),
    ...(await startGitHub(home)),
    /** Every branch of the remote but an untouched main, with the files that it changes. */
    pushed: () =>
      branches(bare).map((line) =>
        git(bare, "diff", "--name-only", main, line.split(" ")[1]).replaceAll("\n", " "),
      ),
    leftBehind: () => [
      ...branches(path),
      ...git(path, "worktree", "list").split("\n").slice(1),
      ...git(path, "status", "--porcelain").split("\n").filter(Boolean),
      ...(existsSync(home.worktrees) ? readdirSync(home.worktrees).filter((name) => name !== ".env") : []),
    ],
  };
}

/** gh is told to send everything to this socket. `github.fault` is "refuse", "drop" or "closed". */
async function startGitHub(home) {
  const github = { pulls: [], fault: undefined };
  const repository = {
    id: "R",
    name: "app",
    owner: { login: "acme" },
    defaultBranchRef: { name: "main" },
    viewerPermission: "WRITE",
  };
  const server = createServer(async (request, response) => {
    const { query, variables } = await json(request);
    const answer = (body) =>
      response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (github.fault === "closed") return response.writeHead(401).end();
    if (query.includes("createPullRequest")) {
      if (github.fault === "refuse")
        return answer({ errors: [{ message: "Draft pull requests are not supported" }] });
      const url = `https://github.com/acme/app/pull/${github.pulls.length + 1}`;
      github.pulls.push({ ...variables.input, url });
      return github.fault === "drop"
        ? request.socket.destroy()
        : answer({ data: { createPullRequest: { pullRequest: { id: "P", url } } } });
    }
    if (!query.includes("pullRequests(")) return answer({ data: { repository } });
    const head = variables.headBranch ?? variables.headRefName;
    const nodes = github.pulls.filter(({ headRefName }) => headRefName === head).map(({ url }) => ({ url }));
    answer({ data: { repository: { pullRequests: { nodes } } } });
  }).listen(join(home.parent, "gh.sock"));
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  home.write("gh/config.yml", { version: "1", http_unix_socket: server.address() });
  return { github, env: { GH_CONFIG_DIR: join(home.root, "gh"), GH_TOKEN: "a-token-for-github" } };
}
