// The words of the operator's view, which only the local page and the exports use.

import { oversight as en } from "./en/oversight.ts";
import { oversight as zh } from "./zh/oversight.ts";

export type OversightWords = typeof en;

export const OVERSIGHT_WORDS = { en, zh };
