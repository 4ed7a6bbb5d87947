// What is said when a person has left, or has changed.
export const peoplePhrases = {
  cardClosed: () => "This card is closed, because this account no longer has access to Intray.",
  ownerLeft: (person: string) => `It was stopped, because its owner, ${person}, no longer has access.`,
  skillWithdrawn: (person: string, skill: string) => `${person} may no longer use ${skill}.`,
  skillNotFor: (skill: string, person: string) =>
    `${skill} is only for certain people, and not for ${person}. An admin can change its users.`,
  serverNotFor: (skill: string, server: string, person: string) =>
    `${skill} needs ${server}, which is only for certain people, and not for ${person}. An admin can change its users.`,
  scheduleOfLeaver: (person: string) =>
    `This schedule has stopped, because ${person}, who added it, no longer has access.`,
  triggerOwnerLeft: (person: string) =>
    `This trigger is paused, because its owner, ${person}, no longer has access.`,
  triggerApproverLeft: (person: string) =>
    `${person} no longer has access, and cannot decide for this trigger. Its owner still can.`,
  ruleApproverLeft: (person: string) =>
    `${person} no longer has access, and nobody approves in their place. If the rule has no other approver, its calls wait.`,
  nobodyMayDecide: () =>
    "An urgent call waits, and everyone whom its rule names to approve it has left. In intray.yaml, name someone else.",
  escalationLeft: (person: string) => `Nothing escalates to ${person}, who no longer has access.`,
  memberLeft: (person: string) => `${person} no longer has access, and the others go on without them.`,
  wasDisabled: () => "Their access is off. The People tab of Intray's page lists what they have left behind.",
  isDisabled: (person: string) =>
    `This is ${person}, who is disabled. Enable them on the People tab of Intray's page.`,
  lastAdmin: (person: string) =>
    `${person} is the only admin. Make someone else an admin in intray.yaml first.`,
  notUnderPeople: (person: string) => `There is no person "${person}" in intray.yaml.`,
  nameAnotherOwner: () => "In intray.yaml, give it another owner or remove it.",
  nameSomeoneElse: () => "In intray.yaml, name someone else.",
};
