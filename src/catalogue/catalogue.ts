import { type CurrentConfig, findClient, findPerson, isSetInChat, mayStart } from "../config/config.ts";
import { sha256 } from "../lib/hash.ts";
import { clip } from "../lib/text.ts";
import type { SkillFile, SkillLoader } from "../skills/loader.ts";
import type { Skill } from "../skills/skill.ts";
import type { ServerEntry } from "../tools/mcp/entry.ts";
import { type Phrase, phrase, withGuess } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type Readiness, readiness, type Servers } from "./readiness.ts";
import { type User, whyBarred } from "./users.ts";

export type Listing = SkillFile & { readiness: Readiness };

/** The skills there are, whether each can run now, and for whom. */
export class Catalogue {
  constructor(
    private readonly loader: SkillLoader,
    private readonly servers: Servers & { entries: readonly ServerEntry[] },
    private readonly config: CurrentConfig,
  ) {}

  list(): Listing[] {
    return this.loader
      .list()
      .map((file) => ({ ...file, readiness: readiness(file, this.servers, this.config()) }));
  }

  /** Every skill whose file has no error, without the cost of finding out whether it is ready. */
  allAsWritten(): Skill[] {
    return this.loader.list().flatMap(({ skill }) => skill ?? []);
  }

  /** The skill, whether or not it is ready. Undefined if its file is missing or has an error. */
  asWritten(id: string): Skill | undefined {
    return this.loader.find(id)?.skill;
  }

  folderOf(id: string): string | undefined {
    return this.loader.find(id)?.folder;
  }

  hashOf(id: string): string | undefined {
    const text = this.asWritten(id)?.text;
    return text === undefined ? undefined : sha256(text);
  }

  /** The skills that a person may start, ready or not. */
  listFor(user: User): Listing[] {
    return this.list().filter((file) => !this.#whyForbidden(file, user));
  }

  /** Whether a person may start the skill when it is ready. */
  isFor(user: User, id: string): boolean {
    return !this.#whyForbidden(this.loader.find(id) ?? { id }, user);
  }

  /**
   * Why a run may not go on with the skill that it started with. It keeps that text, but who may use the skill is
   * as its file says now.
   */
  whyBarred(skill: Skill, run: User): Phrase | undefined {
    const { users } = this.asWritten(skill.id) ?? skill;
    return whyBarred(this.config(), this.servers.entries, { ...skill, users }, run);
  }

  /** Why the skill cannot be started now, for `user` if one is given. Undefined if it can. */
  faultOf(id: string, user?: User): Phrase | undefined {
    try {
      this.require(id, { user });
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.phrase;
    }
  }

  /**
   * Returns the skill, or throws Refusal if it is not ready, or is not for `user`. With `canWait`, a restarting server
   * counts as ready.
   */
  require(id: string, { user, canWait = false }: { user: User | undefined; canWait?: boolean }): Skill {
    // Phone keyboards capitalise the first word.
    const file = this.loader.find(id) ?? this.loader.find(id.toLowerCase());
    if (!file) {
      if (findClient(this.config(), id)) throw new Refusal("not_found", phrase("clientIsNoSkill", id));
      const ids = this.loader
        .list()
        .flatMap((known) => (user && this.#whyForbidden(known, user) ? [] : known.id));
      throw new Refusal("not_found", withGuess(phrase("noSuchSkill", clip(id, 64)), id, ids));
    }
    const forbidden = user && this.#whyForbidden(file, user);
    if (forbidden) throw new Refusal("forbidden", forbidden);
    const state = readiness(file, this.servers, this.config());
    const reason = "reason" in state && !(canWait && state.transient) ? state.reason : undefined;
    if (file.skill && !reason) return file.skill;
    throw new Refusal("unavailable", phrase("skillUnavailable", id, reason ?? ""));
  }

  /** A person's `skills` limit what they start themselves. What a trigger in the file runs is the operator's choice. */
  #whyForbidden(
    { id, skill, users }: Pick<SkillFile, "id" | "skill" | "users">,
    user: User,
  ): Phrase | undefined {
    const person = findPerson(this.config(), user.owner);
    const isOperatorsChoice = !!user.trigger && !isSetInChat(user.trigger);
    if (!isOperatorsChoice && person && !mayStart(person, id)) return phrase("notYourSkill", id);
    return whyBarred(this.config(), this.servers.entries, skill ?? { id, users, tools: [] }, user);
  }
}
