import { z } from "zod";
import { builtin } from "./builtin.ts";

export const ATTACH = builtin({
  name: "attach",
  describe: () => "",
  input: z.object({}),
  annotations: {},
  lack: () => "It is not available in this version of Intray.",
  call: () => Promise.reject(new Error("not available")),
});
