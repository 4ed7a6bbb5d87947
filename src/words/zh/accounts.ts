import type { accountsPhrases as en } from "../en/accounts.ts";
import { named } from "./terms.ts";

export const accountsPhrases: typeof en = {
  loginNeededBy: (skill, server) => `${skill} 需要你登录 ${server}`,
  loginIsNeeded: (server) =>
    `它要用你自己的 ${server} 账号。请点“登录”，或发送 login ${server}。登录后，所有在等待的任务会自动继续。`,
  loginHasLapsed: (server) =>
    `你在 ${server} 的登录已失效。请点“登录”，或发送 login ${server}。登录后，所有在等待的任务会自动继续。`,
  waitsForLogin: (person, server) => `正在等${named(person)}登录（发送 login ${server}）。`,
  loginWasGiven: (server) => `你已登录 ${server}，等待中的任务已继续。`,
  loginNoLongerNeeded: (server) => `${server} 已不需要你自己的账号。`,
  cancelWaitingRuns: () => "取消等待中的任务",
  waitingRunsCancelled: () => "你没有登录，等待中的任务已取消。",
  withAccountOf: (person, server) => `使用 ${person} 本人的 ${server} 账号`,
  accountChanged: (person, server) => `此前已批准过，但 ${person} 之后重新登录了 ${server}，可能换了账号。`,
};
