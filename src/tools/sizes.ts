// How much room a list of tools takes as JSON. It is asked at each step of each run, so a tool is measured only once.
import { oncePer } from "../lib/collections.ts";
import type { Tool } from "./tool.ts";

const sizeOfTool = oncePer((tool: Tool) => {
  const json = JSON.stringify(tool);
  return { characters: json.length, bytes: Buffer.byteLength(json) };
});

export function sizeOfTools(tools: Tool[], unit: "characters" | "bytes"): number {
  const bracketsAndCommas = Math.max(2, tools.length + 1);
  return tools.reduce((size, tool) => size + sizeOfTool(tool)[unit], bracketsAndCommas);
}
