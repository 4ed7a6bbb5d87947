import { z } from "zod";
import { builtin } from "./builtin.ts";

export const SEND_MAIL = builtin({
  name: "send_mail",
  describe: () => "",
  input: z.object({}),
  annotations: {},
  lack: () => "It is not available in this version of Intray.",
  call: () => Promise.reject(new Error("not available")),
});
