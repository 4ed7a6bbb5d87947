// One file as it is listed: its skill, or the problems that keep it from being one.
import { dirname } from "node:path";
import { errorIn, FileError, type Problem, problemsOf, warningIn } from "../config/problems.ts";
import { ID_RULE, isId, type SkillOrigin } from "./places.ts";
import { type Labels, salvageLabels, salvageUsers } from "./repair.ts";
import { parseSkill, type Skill } from "./skill.ts";

/** A skill's file, whether or not what is in it could be read. */
export interface SkillFile extends Labels, SkillOrigin {
  id: string;
  file: string;
  /** Where the files are that it may read on demand. */
  folder?: string | undefined;
  /** Absent when there is an error among the problems. */
  skill?: Skill | undefined;
  /** In place of the skill's own, so that an error does not show it to everyone. */
  users?: string[] | undefined;
  problems: Problem[];
}

export interface Found extends SkillOrigin {
  id: string;
  file: string;
  text: string | FileError;
}

export function readSkillFile({ text, ...found }: Found): SkillFile {
  const { id, file, layout } = found;
  try {
    if (text instanceof FileError) throw text;
    if (!isId(id)) {
      const named = layout === "skills" ? "folder" : "file";
      throw new FileError([errorIn(file, null, `The ${named}'s name is the skill's id. ${ID_RULE}`)]);
    }
    const { skill, warnings } = parseSkill(id, file, text);
    if (skill.mounts.length > 0 && (layout !== "agents" || skill.steps))
      warnings.push(
        warningIn(file, skill.lineOf(["skills"]), "Only a file in agents/, with no steps, mounts skills."),
      );
    const folder = layout === "skills" ? dirname(file) : undefined;
    return { ...found, name: skill.name, description: skill.description, folder, skill, problems: warnings };
  } catch (error) {
    const written = typeof text === "string" ? text : "";
    const { name, description } = salvageLabels(written);
    return {
      ...found,
      name: name || id,
      description,
      users: salvageUsers(written),
      problems: problemsOf(error),
    };
  }
}

/** Appends each skill's instructions to the agent's own text, which a run stores. Their settings stay behind. */
export function mount(agent: SkillFile, skill: Skill, mounted: (SkillFile | undefined)[]): SkillFile {
  const problems = [...agent.problems];
  const warn = (message: string) =>
    problems.push(warningIn(agent.file, skill.lineOf(["skills"]), `skills: ${message}`));
  const sections = skill.mounts.flatMap((id, index) => {
    const part = mounted[index]?.skill;
    if (!part || part.steps) {
      const why = part ? "has steps" : mounted[index] ? "has an error" : "is not there";
      warn(`"${id}" ${why}, so this agent runs without its instructions.`);
      return [];
    }
    const lost = Object.keys(part.interruptOn).filter((pattern) => !(pattern in skill.interruptOn));
    if (lost.length > 0)
      warn(`The interruptOn of "${id}" does not apply here. Repeat it for ${lost.join(", ")}.`);
    if (part.users && !skill.users)
      warn(`The users of "${id}" do not apply here, so anyone may use this agent. Give it users too.`);
    return [`# Skill: ${id}`, part.description, part.body].filter(Boolean);
  });
  const text = [skill.text.trimEnd(), ...sections].join("\n\n");
  const folders = mounted.flatMap((file) => file?.folder ?? []);
  try {
    const whole = parseSkill(agent.id, agent.file, text).skill;
    return { ...agent, skill: whole, folder: folders.length === 1 ? folders[0] : undefined, problems };
  } catch (error) {
    const inMounted = ({ message }: Problem) =>
      errorIn(agent.file, skill.lineOf(["skills"]), `In a mounted skill: ${message}`);
    return { ...agent, skill: undefined, users: skill.users, problems: problemsOf(error).map(inMounted) };
  }
}
