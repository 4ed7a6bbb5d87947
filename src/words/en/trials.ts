// Trying a skill, what a run was made with, and what a change has done to a skill.

export const trialPhrases = {
  wouldBeSilent: () => "It would have stayed silent, and sent no letter.",
  trialNeedsLogin: (server: string) =>
    `It needs your own account with ${server}. Send "login ${server}", and then try it again.`,
  onlyAdminNamesModel: (models: string) =>
    `Only an admin can choose another model. You can use this skill with ${models}.`,
  skillHasNoModel: (skill: string) => `${skill} is made of steps, and uses no model.`,
  wentSilent: (change: string, run: string, skill: string) =>
    `It always reported until ${change} changed, and then run ${run} was silent. If you did not intend that, see what differs with: intray replay ${skill}`,
  itsText: () => "its text",
  itsModel: () => "its model",
  itsGuidance: () => "its guidance",
};

export const trial = {
  button: "Try",
  pick: "Try a skill",
  usage: 'Send "try" with the name of a skill, and its input if it takes any. "skills" lists them.',
  about: "A trial reads for real, changes nothing, and shows what the skill would have done.",
  started: (skill: string, run: string) => `Trying ${skill}, as run ${run}. Nothing will be changed.`,
  title: (title: string) => `Trial: ${title}`,
  isOne: "This is a trial.",
  ofSchedule: (name: string) => `It has the input and settings of the schedule ${name}.`,
  toldTime: (time: string) => `It is told that the time is ${time}.`,
};

export const versions = {
  version: (version: string) => `Version ${version}`,
  model: (model: string) => `Model ${model}`,
  since: (day: string) => `since ${day}`,
  instructions: "The prompt: instructions",
  opening: "The prompt: first message",
  silent: (share: string) => `${share} were silent.`,
};
