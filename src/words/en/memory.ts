export const memory = {
  sources: "Notes it was shown",
  gaps: "Gaps in the notes",
  byRun: (run: string) => ` (written by run ${run})`,
};

export const memoryPhrases = {
  noteLacking: (question: string) => `No note supports: ${question}`,
  noteOverdue: (file: string, since: string) => `${file} is out of date: it was due for review on ${since}.`,
  noteBaseOutdated: (file: string, base: string) => `${file} depends on ${base}, which is out of date.`,
  noteSuperseded: (file: string, by: string) => `${file} is superseded by ${by}.`,
  noteConflict: (file: string, other: string) => `${file} is in conflict with ${other}.`,
  noteCitesMissing: (file: string, target: string) =>
    `${file} cites ${target}, which is missing or closed to this run.`,
  notesUnused: () =>
    "Some notes in memory/ cannot be recalled, because of an error. intray check lists them.",
};
