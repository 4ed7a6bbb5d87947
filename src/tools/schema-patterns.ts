// A schema's patterns are somebody else's, and one that backtracks could hold the whole service up.
import { createContext, Script } from "node:vm";

const LONGEST_MS = 100;
const TEST = new Script("pattern.test(text)");

let context: ReturnType<typeof createContext> | undefined;

/** Many are written for engines that allow needless escapes, which the `u` flag does not. Throws SyntaxError. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(source);
  }
}

/** For Ajv. A test that runs out of time has found no match. */
export const timeLimitedPatterns = Object.assign(
  (source: string) => {
    const pattern = compilePattern(source);
    return {
      toString: () => String(pattern),
      test(text: string): boolean {
        context = Object.assign(context ?? createContext(), { pattern, text });
        try {
          return TEST.runInContext(context, { timeout: LONGEST_MS });
        } catch {
          return false;
        }
      },
    };
  },
  { code: "timeLimitedPatterns" },
);
