// What is said about runs that act with their owner's own account.

export const accountsPhrases = {
  loginNeededBy: (skill: string, server: string) => `${skill} needs you to sign in to ${server}`,
  loginIsNeeded: (server: string) =>
    `It uses your own account on ${server}. Press Sign in, or send: login ${server}. Every run that waits for this then goes on by itself.`,
  loginHasLapsed: (server: string) =>
    `${server} no longer accepts your login. Press Sign in, or send: login ${server}. Every run that waits for this then goes on by itself.`,
  waitsForLogin: (person: string, server: string) =>
    `It waits for ${person} to sign in, by sending: login ${server}`,
  loginWasGiven: (server: string) => `You have signed in to ${server}, and the runs that waited go on.`,
  loginNoLongerNeeded: (server: string) => `${server} no longer needs an account of your own.`,
  cancelWaitingRuns: () => "Cancel waiting runs",
  waitingRunsCancelled: () => "You did not sign in. The runs that waited are cancelled.",
  withAccountOf: (person: string, server: string) => `Uses ${person}'s own account on ${server}`,
  accountChanged: (person: string, server: string) =>
    `This was approved before, but ${person} has since signed in to ${server} again, perhaps with another account.`,
};
