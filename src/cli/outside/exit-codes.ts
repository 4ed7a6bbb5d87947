/** From sysexits.h and the shell, clear of the small codes that most commands use. */
export const EXIT = {
  usage: 64,
  unreadableEdit: 65,
  unreachable: 69,
  unforeseen: 70,
  alreadyRun: 73,
  expired: 75,
  rejected: 77,
  refused: 78,
  cannotStart: 126,
  noSuchProgram: 127,
} as const;
