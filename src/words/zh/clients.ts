import type { clientsPhrases as en } from "../en/clients.ts";
import { duration } from "./terms.ts";

export const clientsPhrases: typeof en = {
  noOutcome: (client, ms) => `${client} 已取走批准，但 ${duration(ms)}内没有回报执行结果。`,
  outcomeCameLate: (client) => `${client} 已补报执行结果。`,
  neverClaimed: (client, tool) => `${client} 一直没有取走 ${tool} 的批准，该操作未执行。`,
  withdrawnByClient: (client) => `${client} 不再需要执行该操作。`,
  clientSaysFailed: (client) => `${client} 报告任务失败。`,
};
