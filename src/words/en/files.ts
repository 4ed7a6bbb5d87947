export const files = {
  attachments: "Attachments",
  attached: (name: string) => `Attached: ${name}`,
  sentToYou: "The files are sent to your messages from Intray, once.",
  openToGet: "Open the letter to get its files.",
  nothingToAdd: "It attached what it made, and had nothing to add.",
  notSent: (name: string, run: string, cause: string) =>
    `The file ${name} of run ${run} could not be sent here. Download it on the local page, or open the letter to try again.\n${cause}`,

  received: "Files",
  tooLarge: (name: string, most: string) => `Nothing was done: ${name} is larger than ${most}.`,
  tooMany: (most: number) => `Nothing was done: send at most ${most} files in one message.`,
  tooMuchToday: (most: string) =>
    `Nothing was done: you have sent ${most} of files in 24 hours, which is the limit.`,
  notReceived: (name: string, cause: string) => `Nothing was done: I could not fetch ${name}. ${cause}`,
  notHeld: "The platform does not hold the file itself. Send a copy.",
  notAllowed: (cause: string) => `An admin has to let Intray read files. ${cause}`,
  tooSlow: "It took more than a minute.",
};
