// `intray check --model`: whether a model can do a skill's work, found by asking it.
import { checkModel, type Finding } from "../agent/model/check.ts";
import type { Config } from "../config/config.ts";
import { loadEnvironment } from "../config/environment.ts";
import type { Home } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { type ModelRef, modelRef, nameOfModel, noSuchProvider } from "../config/providers.ts";
import { secretsIn } from "../config/secrets.ts";
import type { Env } from "../config/variables.ts";
import { type Clock, systemClock } from "../lib/clock.ts";
import { Secrets } from "../lib/secrets.ts";
import { Refusal } from "../words/refusal.ts";
import { indent, type OutputOptions, printData } from "./output.ts";

export interface ModelReport {
  model: string;
  works: boolean;
  findings: Finding[];
}

/** Without a name, tries the model that skills get when they name none. */
export async function printModelCheck(
  home: Home,
  named: string | undefined,
  options: OutputOptions,
): Promise<void> {
  const report = await reportOnModel(home, process.env, systemClock, new AbortController().signal, named);
  if (!report.works) process.exitCode = 1;
  printData(report, options, ({ model, findings }) =>
    [model, ...findings.map(({ level, text }) => indent(`${level}: ${text}`)), verdictOn(report)].join("\n"),
  );
}

function verdictOn({ model, works }: ModelReport): string {
  return works ? `${model} can run skills.` : `${model} cannot run skills as it is set up.`;
}

export async function reportOnModel(
  home: Home,
  inherited: Env,
  clock: Clock,
  signal: AbortSignal,
  named?: string,
): Promise<ModelReport> {
  const secrets = new Secrets();
  const config = loadConfig(home, loadEnvironment(home, inherited, secrets));
  secrets.add(...secretsIn(config));
  const ref = modelNamed(named, config, home);
  const model = nameOfModel(ref);
  const access = config.providers.get(ref.provider);
  if (!access) throw new Refusal("invalid", noSuchProvider(ref.provider, config.providers));
  const findings: Finding[] = access.lacks
    ? [{ level: "error", text: `It needs ${access.lacks}.` }]
    : await checkModel({ deps: { clock, secrets }, signal }, { ...ref, access });
  return { model, works: findings.every(({ level }) => level !== "error"), findings };
}

function modelNamed(named: string | undefined, config: Config, home: Home): ModelRef {
  if (named === undefined) {
    if (config.model) return config.model;
    throw new Refusal("invalid", `No model is set. Put ANTHROPIC_API_KEY or OPENAI_API_KEY in ${home.env}`);
  }
  const { data, error } = modelRef.safeParse(named);
  if (data) return data;
  throw new Refusal("invalid", error.issues.map(({ message }) => message).join(" "));
}
