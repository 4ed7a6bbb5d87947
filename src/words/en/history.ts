// Searching past runs.

export const history = {
  recent: "Recent runs",
  matching: (words: string) => `Runs with “${words}”`,
  none: "There are no runs yet.",
  noMatch:
    "No run has all of these words. Try fewer, or a part of one that is at least three characters long.",
  howToSearch: "To search, add words: history refund 48213",
  indexing: "Older runs are still being indexed, so some may be missing. Try again in a few minutes.",
  tooLong: (most: number) => `A search can have up to ${most} characters. Try a few words from it.`,
};
