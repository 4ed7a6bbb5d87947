// The part of the seam that reads chat. It is defined further down, where the tools can import it too.
export * from "../../lib/chat-reading.ts";
