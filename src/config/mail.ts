import { section } from "./fields.ts";

export const smtp = section({});

export function mailSecrets(_smtp: unknown, _triggers: unknown[]): string[] {
  return [];
}
