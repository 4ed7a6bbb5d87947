import { MINUTE, SECOND } from "../lib/clock.ts";

/** The waits between tries while a server or a model is away. An approved call is then tried at the last, for ever. */
export const RETRY_DELAYS_MS = [2 * SECOND, 10 * SECOND, 30 * SECOND, 2 * MINUTE, 5 * MINUTE];
