export const mailPhrases = {
  mailboxNotOpened: () => "It has not been opened yet.",
  mailboxDown: (cause: string) => `Its mail is not being read, and waits on the server. ${cause}`,
  mailSignInRefused: (cause: string) =>
    `The server refused the user or password. Many want a password made for apps. ${cause}`,
  noSuchMailFolder: (folder: string) => `There is no folder "${folder}".`,
  mailNotTaken: (which: string, cause: string) =>
    `A message (${which}) started nothing, and is still in the mailbox. ${cause}`,
  mailTooLarge: (mebibytes: number) => `It is over ${mebibytes} MiB.`,
  mailUnreadable: (cause: string) => `It could not be read: ${cause}`,
  mailUnverified: () =>
    "Mail in the name of an allowed sender did not pass DMARC. It started nothing, and is still in the mailbox.",
  wroteAgain: (sender: string, words: string) =>
    `${sender} wrote again${words ? `: “${words}”` : "."} The agent has not seen that yet.`,
  approvedBeforeMail: () => "This was approved before more mail came, so it has not been done.",
  mailUnconfirmed: (): string => "The mail was handed to the server, which never said whether it took it.",
};
