/** The few words that the adapter adds by itself, where Block Kit needs some and the card has none. */
export const WORDS = {
  appName: "Intray",
  blankLabel: "(blank)",
  emptyValue: "(empty)",
  yes: "Yes",
  no: "No",
  list: "One item a line.",
  json: "JSON.",
  oneOf: "One of:",
  invalid: "This was not accepted.",
  couldNotOpen: "Slack could not open that window. Please try again.",
} as const;
