// Warnings about the text of a skill that uses a model.
export const skillTextPhrases = {
  templateNotFilled: (template: string) =>
    `${template} is not filled in: only a skill with steps is a template. The model is given the input and settings after this text, so refer to them in words, such as "the input".`,
  toolNotListed: (tool: string) =>
    `The text names ${tool}, which the model cannot call. Add it to tools, or take it out of the text.`,
  warningAtLine: (skill: string, line: number, warning: string) => `${skill}, line ${line}: ${warning}`,
};
