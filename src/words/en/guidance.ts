// What is said about guidance: the standing instructions that a person gives a skill.
import { figure } from "../../lib/text.ts";

export const guidancePhrases = {
  guidanceTitle: () => "Guidance",
  rememberThis: () => "Remember this",
  rememberHint: (skills: string, characters: number) =>
    `Your later runs of ${skills} are told these words, up to ${characters} characters.`,
  editNote: () => "Why you changed it",
  editNoteHint: () => "The agent is told.",
  remembered: (skills: string) => `Remembered for ${skills}.`,
  aboutGuidance: () => "Your own runs are told this. It never changes which calls ask you.",
  noGuidance: () =>
    "There is no guidance yet. When you reject or edit a call, say why and tick “Remember this”.",
  guidanceOfSkill: (skill: string, pieces: number, most: number) => `${skill} (${pieces} of ${most})`,
  forgetButton: () => "Remove",
  guidanceRemoved: (skill: string, text: string) => `Removed from ${skill}: “${text}”`,
  guidanceRestored: (skill: string, text: string) => `Put back for ${skill}: “${text}”`,
  noSuchGuidance: (id: string) => `You have no guidance ${id}.`,
  nothingDecided: () => "Nothing was decided.",
  emptyGuidance: () => "To have something remembered, write it in the message.",
  guidanceTooLong: (most: number, length: number) =>
    `Guidance holds up to ${most} characters, and this has ${figure(length)}. Shorten it, or do not have it remembered.`,
  guidanceFull: (skill: string, most: number) =>
    `${skill} already has ${most} pieces of your guidance, which is the limit. To make room, remove one with “guidance ${skill}”.`,
  onlyOwnerGuides: (owner: string) => `Only ${owner}, whose run this is, can have something remembered.`,
  guidanceNeedsCall: () => "Only a decision on a proposed call or a question can be remembered.",
  guidanceNeedsModel: (skill: string) =>
    `${skill} follows fixed steps, and has no model to give guidance to.`,
};
