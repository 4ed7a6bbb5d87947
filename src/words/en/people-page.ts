// The People tab of the local page.
import { count } from "../../lib/text.ts";

export const peoplePage = {
  marks: { admin: "admin", auditor: "auditor", disabled: "disabled" },
  noChat: "this page only",
  howToAdd: "To join, a person writes “request access” to the bot. Groups and roles are set in intray.yaml.",
  askToDisable: "Disable…",
  whatIsLeft: "Review or enable",
  confirm: (person: string) => `Disable ${person}?`,
  yourself: "This is you. You will be signed out, and only another admin can let you back in.",
  whatFollows: [
    "They can no longer use the bot or this page, and their logins to servers are deleted.",
    "Their schedules stop, and so do their runs, except those that wait for a decision.",
    "Their Actions and unread letters go to an admin. Nobody takes their place as a rule's approver.",
  ],
  willPause: (triggers: string) =>
    `They own these, which will start nothing and take in no events: ${triggers}`,
  whatIsKept: "Their runs, notes and settings are kept, and you can enable them again.",
  disable: (person: string) => `Disable ${person}`,
  enable: "Enable",
  wasDisabled: (person: string) => `Disabled ${person}.`,
  wasEnabled: (person: string) => `Enabled ${person}. They will have to log in to their own accounts again.`,
  namedIn: "Still named in intray.yaml",
  roles: {
    owner: "This trigger is paused. Give it another owner.",
    "trigger-approver": "They can no longer decide for this trigger.",
    "rule-approver": "Nobody approves in their place. Name someone else.",
    escalateTo: "Nothing escalates to them. Name someone else.",
    member: "It goes on without them.",
  },
  actions: "Actions that still wait",
  nowWith: (people: string) => `is now with ${people}.`,
  withNobody: "has nobody who may decide it. Name another approver in its rule.",
  letters: "Unread letters",
  lettersWith: (amount: number, person: string) => `${count(amount, "letter")}, now with ${person}`,
  stoppedRuns: "Runs that were stopped",
  schedules: "Schedules that have stopped",
  nothingLeft: "Nothing of theirs is left to see to.",
};
