// What is worked out once for a tool, and used at each step of each run.
import { expect, test } from "vitest";
import { Secrets } from "../../src/lib/secrets.ts";
import { maskTool } from "../../src/tools/masking.ts";
import { sizeOfTools } from "../../src/tools/sizes.ts";

const toolThat = (description) => ({ ref: "mcp:shop:query", description, schema: {}, annotations: {} });

test("a secret that becomes known after a tool was first described is masked from then on", () => {
  const tool = toolThat("Signs in with hunter22.");
  const [secrets, others] = [new Secrets(), new Secrets()];
  others.add("something else");
  expect(maskTool(tool, secrets).description).toBe("Signs in with hunter22.");
  expect(maskTool(tool, others).description).toBe("Signs in with hunter22.");
  secrets.add("hunter22");
  expect(maskTool(tool, secrets).description).toBe("Signs in with [secret].");
});

test.each([0, 1, 3])("a list of %i tools is as large as its JSON", (count) => {
  const tools = Array(count).fill(toolThat("查询订单"));
  const json = JSON.stringify(tools);
  expect(sizeOfTools(tools, "characters")).toBe(json.length);
  expect(sizeOfTools(tools, "bytes")).toBe(Buffer.byteLength(json));
});
