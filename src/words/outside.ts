// What `intray ask` and `intray report` write into a letter. They cannot know its reader, so they take their machine's language.
import { figure } from "../lib/text.ts";

const en = {
  exited: (command: string, code: number) =>
    `${command} ${code === 0 ? "finished" : "failed"}, with exit code ${code}.`,
  killed: (command: string, signal: string) => `${command} was stopped by ${signal} before it had finished.`,
  notRun: (cause: string) => `The command was not run. ${cause}`,
  interrupted: (signal: string) => `intray ask was stopped by ${signal}.`,
  timedOut: "intray ask had stopped waiting.",
  noSuchProgram: (program: string) => `There is no program named ${program}.`,
  cannotStart: (program: string, cause: string) => `${program} cannot be started (${cause}).`,
  noOutput: "The report was empty: the job printed nothing.",
  middleLeftOut: (bytes: number) => `[… The middle is left out. The whole was ${figure(bytes)} bytes. …]`,
};

const zh: typeof en = {
  exited: (command, code) => `${command} ${code === 0 ? "执行完成" : "执行失败"}，退出码 ${code}。`,
  killed: (command, signal) => `${command} 尚未完成，已被 ${signal} 终止。`,
  notRun: (cause) => `命令未执行。${cause}`,
  interrupted: (signal) => `intray ask 已被 ${signal} 终止。`,
  timedOut: "intray ask 已等待超时。",
  noSuchProgram: (program) => `找不到程序 ${program}。`,
  cannotStart: (program, cause) => `无法启动 ${program}（${cause}）。`,
  noOutput: "报告为空：任务没有任何输出。",
  middleLeftOut: (bytes) => `[……中间部分已省略，原文共 ${figure(bytes)} 字节……]`,
};

export const machineLocale = (env: NodeJS.ProcessEnv): "en" | "zh" =>
  /^zh/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || "") ? "zh" : "en";

export const OUTSIDE_WORDS = { en, zh };
