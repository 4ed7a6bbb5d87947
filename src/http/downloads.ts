import type { Context } from "hono";
import { maySee } from "../commands/operations.ts";
import type { Person } from "../config/config.ts";
import { getAttachment } from "../inbox/attachments.ts";
import { getLetter } from "../inbox/letters.ts";
import { getRunView } from "../inbox/views.ts";
import type { Db } from "../store/store.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";

export const ATTACHMENT_ROUTE = "/letters/:id/attachments/:number{[0-9]{1,4}}";

export function attachmentPath(letterId: string, number: number): string {
  return `/letters/${letterId}/attachments/${number}`;
}

/** Always as bytes to save: a page or a picture that a run made must not run under Intray's origin. */
export async function download(c: Context, db: Db, person: Person): Promise<Response> {
  const letter = await getLetter(db, c.req.param("id") ?? "");
  if (!(await maySee(db, person, await getRunView(db, letter.runId))))
    throw new Refusal("forbidden", phrase("onlyReader", letter.person));
  const { name, content } = await getAttachment(db, letter.runId, Number(c.req.param("number")));
  const ascii = name.replace(/[^\w.-]/g, "_");
  return c.body(new Uint8Array(content), 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename="${ascii}"; filename*=UTF-8''${encodeURIComponent(name)}`,
  });
}
