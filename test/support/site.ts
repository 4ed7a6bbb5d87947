import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A web site on loopback. A page is HTML, or `{ status, headers, body }`, and may be changed at any time. */
export async function startSite(pages) {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    const page = pages[request.url.split("?")[0]] ?? { status: 404, body: "No such page" };
    const { status = 200, headers, body, hang } = typeof page === "string" ? { body: page } : page;
    if (!hang) response.writeHead(status, { "Content-Type": "text/html", ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, pages, visits };
}
