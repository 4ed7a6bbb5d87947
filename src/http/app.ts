// Every route that the service answers, in the order in which they are tried.
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { CHAT_PLATFORMS } from "../lib/platforms.ts";
import { Refusal } from "../words/refusal.ts";
import { apiRoutes } from "./api.ts";
import { clientAccess } from "./client-access.ts";
import { clientDoor } from "./client-door.ts";
import { clientRoutes } from "./clients-api.ts";
import type { HttpDeps } from "./deps.ts";
import { errorToJson } from "./errors.ts";
import { gatewayRoutes } from "./gateway.ts";
import { hookRoutes } from "./hooks.ts";
import { scrapeMetrics } from "./metrics.ts";
import { missingPage } from "./pages/layout.ts";
import { pageRoutes } from "./pages/routes.ts";

const LARGEST_EVENT_BYTES = 1024 * 1024;

export function createApp(deps: HttpDeps): Hono {
  const app = new Hono();
  app.onError((error, c) => errorToJson(c, error, deps));
  app.use(
    secureHeaders({
      // Under "no-referrer" a browser sends "Origin: null" with the page's own forms.
      referrerPolicy: "same-origin",
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: ["'self'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
        baseUri: ["'none'"],
      },
    }),
  );

  app.get("/healthz", (c) => c.json({ alive: true }));
  app.get("/readyz", (c) => c.json({ ready: deps.isReady() }, deps.isReady() ? 200 : 503));
  app.get("/metrics", async (c) => {
    const registry = await scrapeMetrics(deps);
    return c.text(await registry.metrics(), 200, { "Content-Type": registry.contentType });
  });

  for (const platform of CHAT_PLATFORMS) {
    const answer = deps.adapters[platform]?.answerRequest;
    if (answer)
      app.post(
        `/${platform}/events`,
        bodyLimit({ maxSize: LARGEST_EVENT_BYTES, onError: (c) => c.text("Too large", 413) }),
        (c) => answer(c.req.raw),
      );
  }

  app.use(async (c, next) => {
    c.header("Cache-Control", "no-store");
    await deps.warm;
    await next();
  });
  app.route("/hooks", hookRoutes(deps));
  const door = clientDoor(deps);
  app.use("/api/asks/*", door).post("/api/letters", door).post("/mcp", door);
  const admitClient = clientAccess(deps);
  app.route("/mcp", gatewayRoutes(deps, admitClient));
  app.route("/api", clientRoutes(deps, admitClient));
  app.route("/api", apiRoutes(deps));
  app.route("/", pageRoutes(deps));
  app.notFound((c) => {
    const refusal = new Refusal("not_found", `There is no route ${c.req.method} ${c.req.path}.`);
    const isBrowsing = c.req.header("Accept")?.includes("text/html");
    return isBrowsing ? c.html(missingPage(deps, c), 404) : errorToJson(c, refusal, deps);
  });
  return app;
}
