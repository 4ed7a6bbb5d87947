// The types of record in the audit log.

// biome-ignore format: plain lists of words
export const AUDIT_TYPES = ["call", "outcome", "refusal", "decision", "escalation", "expiry", "trust", "access",
  "schedule", "restore", "pause", "ask", "change", "guidance"] as const;
