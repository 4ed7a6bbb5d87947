// Why a value was refused, and what the edit form says of values that are empty or left out.
export const valuesPhrases = {
  tooManyDigits: () =>
    "It has a number with too many digits to be sent exactly. If the tool takes text there, put it in quotes.",
  tooManyDigitsForNumber: () => "It has to be a number, and this one has too many digits to be sent exactly.",
  notAProgram: (program: string, listed: string) =>
    `"${program}" is not among the skill's programs: ${listed}.`,
  scriptChanged: () =>
    "The skill's script, or a file beside it, has changed since this was asked. Nothing has run.",
  notAHost: (host: string, listed: string) => `${host} is not among the skill's hosts: ${listed}.`,
  notAWebAddress: () => "Give a URL that starts with https:// or http://.",
  loginInAddress: () => "A URL may not hold a name or password.",
  notARecipient: (who: string, listed: string) =>
    `This skill may not write to ${who}. Its recipients are: ${listed || "none"}.`,
  leadingZero: () => "It has to be a number, and a number would lose the zero at its start.",
};

export const valuesWords = {
  leaveOut: "Leave out",
  /** What a person types in a field, in place of a value. */
  typed: { empty: "(empty)", leaveOut: "(omit)", none: "(none)" },
  /** In a menu: no item of a list, and null. */
  noItem: "(no item)",
  none: "No value",
  blankSendsNull: "Blank sends no value (null).",
  typeForNull: (word: string) => `Type ${word} to send null.`,
  byDefault: (value: string) => `Default: ${value}.`,
  blankLeavesOut: "Blank leaves it out.",
  blankLeavesOutOrType: (word: string) => `Blank leaves it out. Type ${word} to send it empty.`,
  sentEmpty: "Blank sends it empty.",
  sentEmptyOrType: (word: string) => `Blank sends it empty. Type ${word} to leave it out.`,
  spaceMarks: "␣ is a space, ⬚ a wide space, ⇥ a tab and ↵ a line break.",
};
