// Puts the commands in the client's slash menu. They arrive as ordinary text, and so work without it too.
import { z } from "zod";
import { type Api, read } from "./api.ts";

const PATH = "/application/v7/app_slash_commands";

/** Registered once for the whole tenant, so in both languages: the client picks its own. */
const COMMANDS = {
  inbox: { en_us: "Show what is waiting for you", zh_cn: "查看待处理事项" },
  digest: { en_us: "Send the digest now", zh_cn: "立即发送摘要" },
  run: { en_us: "Start a skill", zh_cn: "运行技能" },
  skills: { en_us: "List the skills", zh_cn: "列出技能" },
  help: { en_us: "List the commands", zh_cn: "查看命令" },
};

const listing = z.object({ data: z.object({ items: z.array(z.object({ command: z.string() })).nullish() }) });

/** Adds those that are missing, and leaves alone any that the operator has made or reworded. */
export async function registerSlashCommands(api: Api): Promise<void> {
  const registered = read(listing, await api.call("GET", PATH)).data.items ?? [];
  for (const [command, i18n] of Object.entries(COMMANDS)) {
    if (registered.some((other) => other.command === command)) continue;
    await api.call("POST", PATH, { command, description: { default_value: i18n.en_us, i18n } });
  }
}
