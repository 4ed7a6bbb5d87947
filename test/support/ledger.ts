// The reconciliation recipe's ledger on loopback, and a bank's statement as Chinese Excel saves it.
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import iconv from "iconv-lite";
import { onTestFinished } from "vitest";
import { recipe, recipeText, SECRET } from "./recipes.ts";

const PAGE = 200;

/** The recipe as the docs have it, but for the ledger's address. `ledger.fault(url, body)` may return a status to fail with. */
export async function reconciliation() {
  const ledger = { entries: [], posted: [], fault: () => undefined };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://ledger");
    const body = request.method === "POST" ? await json(request) : undefined;
    const fault = request.headers.authorization === `Bearer ${SECRET}` ? ledger.fault(url, body) : 401;
    const answer = (status, value) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value));
    if (fault) return answer(fault, { error: "The ledger says no" });
    if (body) {
      const id = `V-${ledger.posted.push(body)}`;
      ledger.entries.push({ ...body, id, isAdjustment: true });
      return answer(201, { id });
    }
    const { from, to, page } = Object.fromEntries(url.searchParams);
    const all = ledger.entries.filter(({ date }) => date >= from && date <= to);
    const entries = all.slice((page - 1) * PAGE, page * PAGE);
    answer(200, { total: all.length, pages: Math.ceil(all.length / PAGE), entries });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const config = recipe("reconcile");
  config.apis.ledger.baseUrl = `http://127.0.0.1:${server.address().port}`;
  const prepare = (home) => void home.write("ledger.json", recipeText("reconcile", "json"));
  return { ledger, config, prepare };
}

/** Each row is a reference, a date and an amount. */
export function saveStatement({ home, clock }, rows, foot = []) {
  const lines = [
    "招商银行账户交易明细,,,",
    "账号,6225880112345678,,",
    "流水号,交易日期,对方户名,金额",
    ...rows.map(([reference, date, amount]) => `${reference}\t,${date},上海云杉贸易有限公司,"${amount}"`),
    ...foot,
  ];
  home.write("workspace/bank/statement.csv", iconv.encode(`${lines.join("\r\n")}\r\n`, "gbk"));
  const now = new Date(clock.now());
  utimesSync(join(home.root, "workspace/bank/statement.csv"), now, now);
}
