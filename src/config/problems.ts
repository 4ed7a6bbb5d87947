import { Refusal } from "../words/refusal.ts";

/** Something wrong in a file that the operator wrote. The message names the cause and the cure. */
export interface Problem {
  level: "error" | "warning";
  file: string;
  line: number | null;
  message: string;
}

export function errorIn(file: string, line: number | null, message: string): Problem {
  return { level: "error", file, line, message };
}

export function warningIn(file: string, line: number | null, message: string): Problem {
  return { level: "warning", file, line, message };
}

export function isError(problem: Problem): boolean {
  return problem.level === "error";
}

export function formatProblem({ file, line, message }: Problem): string {
  return `${file}${line === null ? "" : `:${line}`}: ${message}`;
}

/** Errors that leave a whole file unusable. */
export class FileError extends Refusal {
  constructor(readonly problems: Problem[]) {
    super("invalid", problems.map(formatProblem).join("\n"));
  }
}

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof FileError) return error.problems;
  throw error;
}
