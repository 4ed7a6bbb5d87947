import { type DestinationStream, type Logger, pino } from "pino";
import type { Secrets } from "./secrets.ts";

export type Log = Logger;

/** JSON lines, with secrets masked at the last moment so that no caller can forget to. */
export function createLog(secrets: Secrets, destination: DestinationStream): Log {
  return pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write: (line) => destination.write(secrets.mask(line)) },
  );
}
