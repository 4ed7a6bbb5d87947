import { extname } from "node:path";

export const MIB = 1024 * 1024;

/** In either direction. Feishu takes no more than 30 MB. */
export const LARGEST_FILE_BYTES = 20 * MIB;

const LONGEST_STEM = 50;

/** One part of a path, of letters, digits and `._-`, that is neither hidden nor taken for an option. */
export function safeName(name: string): string {
  const plain = (name.split(/[/\\]/).at(-1) ?? "")
    .normalize("NFKC")
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")
    .replace(/\.+$/, "");
  const extension = extname(`x${plain}`).match(/^\.\w{1,10}$/)?.[0] ?? "";
  const stem = plain.slice(0, plain.length - extension.length).replace(/^[._-]+|_+$/g, "");
  return ([...stem].slice(0, LONGEST_STEM).join("") || "file") + extension;
}

export function sizeText(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < MIB ? `${Math.round(bytes / 1024)} KiB` : `${Number((bytes / MIB).toFixed(1))} MiB`;
}

/** Undefined as soon as there is more than `most`, and the rest is not read. */
export async function readAtMost(
  chunks: AsyncIterable<Uint8Array>,
  most: number,
): Promise<Buffer | undefined> {
  const read: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > most) return undefined;
    read.push(chunk);
  }
  return Buffer.concat(read);
}
