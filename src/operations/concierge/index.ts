// What the concierge's tools do, each with the rights of its run's owner.
import type { Desk, Handlers } from "../../tools/concierge/desk.ts";
import type { OperationDeps } from "../deps.ts";
import { runTools } from "./runs.ts";
import { scheduleTools } from "./schedules.ts";
import { settingsTools } from "./settings.ts";
import { skillTools } from "./skills.ts";

/** The desk is itself among the dependencies, so they are asked for only when a tool is used. */
export function deskFor(getDeps: () => OperationDeps): Desk {
  const tools = (deps: OperationDeps): Handlers => ({
    ...skillTools(deps),
    ...runTools(deps),
    ...scheduleTools(deps),
    ...settingsTools(deps),
  });
  return (name) => tools(getDeps())[name];
}
