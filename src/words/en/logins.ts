// What is said while a person gives or takes back their own account on a server.
import { figure } from "../../lib/text.ts";

export const logins = {
  title: "Your accounts",
  lead: "Your runs use your own account on these servers.",
  none: "There is no server here that needs an account of your own.",
  more: (amount: number) => `And ${figure(amount)} more. To sign in to one, write "login" and its name.`,
  state: {
    ready: (server: string) => `${server}: signed in`,
    lapsed: (server: string) => `${server}: your login no longer works`,
    changed: (server: string) => `${server}: its settings have changed, so sign in again`,
    unused: (server: string) => `${server}: your login is kept, but your runs cannot use this server now`,
    none: (server: string) => `${server}: not signed in`,
  },
  signIn: "Sign in",
  signOut: "Sign out",
  signInTo: (server: string) => `Sign in to ${server}`,
  opensForm: "The button opens a form that only you can see.",
  replaces: "You are signed in already. This replaces that login.",
  valuesLead: (server: string) =>
    `Your runs will use these on ${server}, and nobody else's will. They are never shown again, or given to a model.`,
  valueHint: (most: number) => `One line, of at most ${figure(most)} characters.`,
  mayBeCut: (most: number) =>
    `This form takes at most ${figure(most)} characters, so the value may have been cut. Give it on Intray's page, or ask an admin about the API.`,
  openLink: "1. Open this link, and sign in with your own account.",
  linkTerms: (time: string) => `It is for you alone, and works once, until ${time}.`,
  pasteAddress:
    "2. Your browser may end at a page that does not load, or that says one step is left. Copy that page's whole address, and paste it below.",
  address: "Last address in your browser",
  addressHint: "Never paste an address that someone sent you, and never send yours to anyone.",
  finish: "Finish",
  signedIn: (server: string) => `You are signed in to ${server}.`,
  checked: {
    works: (server: string) => `You are signed in to ${server}. Intray connected with your values.`,
    unreachable: (server: string) =>
      `Your values for ${server} are saved, but could not be checked, because the server did not answer properly. If your runs cannot use it, sign in again or tell an admin.`,
    "no-start": (server: string) =>
      `Your values for ${server} are saved, but the server did not start with them. If one may be wrong, sign in again. Otherwise tell an admin.`,
  },
  signedOut: (server: string) =>
    `You are signed out of ${server}, and Intray has forgotten your login. To end it at the service too, revoke it there.`,
  wasNotSignedIn: (server: string) => `You were not signed in to ${server}.`,
  slow: (server: string) => `Waiting for ${server}. I will send you a message when it has answered.`,
  valueInMessage:
    "Nothing was saved: values go in the form, never in a message. Please delete your message, and replace the key if others could read it.",
  deleteIfSecret: "If your message holds a key or a password, please delete it. Intray has not kept it.",
  lastStep: {
    title: "One step is left",
    how: (person: string, server: string) =>
      `If you are ${person}, copy this page's whole address, and paste it into the form for ${server} that gave you the link. If you have closed the form, write "login ${server}" to Intray again.`,
    notYou: (person: string) =>
      `If you are not ${person}, close this page, and send its address to nobody. It would let ${person} use your account.`,
  },
};

export const loginsPhrases = {
  noOwnAccountServer: () => "That is not a server that you can sign in to.",
  loginNotAmongUsers: (person: string, server: string) => `The users of ${server} do not include ${person}.`,
  loginServerNotReady: (server: string) =>
    `Nobody can sign in to ${server} just now: it is disabled, has a mistake, or waits for approval. An admin can see which with intray status.`,
  loginNeedsBrowser: (server: string) =>
    `${server} takes no values: its login is made in a browser. Write "login ${server}" in chat, or use Settings on the page.`,
  loginValuesWrong: (faults: string) => `Nothing was saved. ${faults}`,
  loginValueFault: (name: string, fault: string) => `${name}: ${fault}`,
  loginValueUnknown: (server: string, names: string) => `Nothing was saved: ${server} takes only ${names}.`,
  loginValueTooLong: (most: number) => `Use at most ${figure(most)} characters.`,
  loginValueNotOneLine: () =>
    "This has a line break or an invisible character in it. Copy it again, as one line.",
  loginValueNotForHeader: () =>
    "This is sent in a header, so it can have only English letters, digits, spaces and punctuation.",
  loginValuesRefused: (server: string) =>
    `${server} refused these values, so nothing was saved. Check them, and enter them again.`,
  loginNotBegun: (server: string, cause: string) => `The login to ${server} could not be started: ${cause}.`,
  loginLinkHoldsSecret: (server: string) =>
    `The link for ${server} cannot be shown, because part of it is a secret of Intray's. Ask an admin to take any key out of the server's url, and to write its oauth.clientId in .mcp.json itself.`,
  loginNotFinished: (server: string, cause: string) =>
    `The login to ${server} failed: ${cause}. For a new link, write "login ${server}".`,
  loginDenied: (server: string) =>
    `Access to ${server} was not granted, so nothing has changed. For a new link, write "login ${server}".`,
  loginAddressIsLink: () =>
    "That is the link itself. Open it and sign in, and then paste the address at which your browser ends.",
  loginAddressIncomplete: () =>
    "That is not the address at which the login ended. Copy all of it from the browser's address bar: it has code= and state= in it.",
  loginLinkUnknown: () =>
    'That address is not from a login that is open. Copy all of it, or write "login" for a new link.',
  loginLinkOfAnother: () =>
    "That login was started by someone else, so nothing was saved. Use only a link that Intray gave to you.",
  loginLinkOfOtherServer: (server: string) =>
    `That address is from your login to ${server}. Paste it into that form.`,
  loginLinkUsed: (server: string) =>
    `That link has been used or cancelled. To see whether you are signed in, write "login". For a new link, write "login ${server}".`,
  loginLinkExpired: (server: string, minutes: number) =>
    `That link has expired: it was good for ${minutes} minutes. For a new one, write "login ${server}".`,
  loginPersonChanged: (server: string) =>
    `Your chat ID or your access has changed since this login began, so nothing was saved. To start again, write "login ${server}".`,
  loginServerChanged: (server: string) =>
    `The settings of ${server} have changed since this login began, so nothing was saved. To start again, write "login ${server}".`,
};
