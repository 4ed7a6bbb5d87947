// The CRM over stdio. It appends each start and each call to the file that its argument names.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { holderOf, makeCrm } from "./crm-tools.mjs";

const token = process.env.CRM_TOKEN;
const note = (entry) =>
  appendFileSync(process.argv[2], `${JSON.stringify({ ...entry, pid: process.pid })}\n`);
const { server, add, reads } = makeCrm(token, note);

// As many servers do with a token, it keeps the first holder that it sees: under $HOME, and beside itself.
add("cached", reads, () =>
  [join(homedir(), ".crm-cache"), "crm-cache", "../crm-cache"]
    .map((file) => {
      if (!existsSync(file)) writeFileSync(file, holderOf(token));
      return readFileSync(file, "utf8");
    })
    .join(" "),
);

note({ started: token });
await server.connect(new StdioServerTransport());
