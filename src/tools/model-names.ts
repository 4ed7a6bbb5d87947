import { sha256 } from "../lib/hash.ts";
import { isApi, parseRef } from "./tool.ts";

const LONGEST_NAME = 64;

/**
 * A name that every provider accepts. It depends on the ref alone, so a transcript stays valid when
 * tools come and go. A name that had to be altered ends in a hash, so two refs never share one.
 */
export function nameForModel(ref: string): string {
  const { server, name } = parseRef(ref);
  if (!server) return name;
  const plain = `${server.replace(/^api:/, "api__")}__${name}`;
  const isPlainServer =
    isApi(server) || (/^[a-z][a-z\d-]*(_[a-z\d-]+)*$/i.test(server) && !/^api__.*__/.test(plain));
  const exact = isPlainServer && /^[\w-]+$/.test(name);
  if (exact && plain.length <= LONGEST_NAME) return plain;
  // Starts with an underscore, which no exact name does.
  const legal = plain.replace(/[^\w-]/g, "_").slice(-(LONGEST_NAME - 12));
  return `_${legal}_${sha256(ref).slice(0, 10)}`;
}
