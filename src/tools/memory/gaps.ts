// What is wrong with a note, by rule. It knows only the notes that the asker may read.
import { posix } from "node:path";
import { groupBy } from "../../lib/collections.ts";
import { type Facts, NOTE_FILE } from "./note.ts";
import type { Gap } from "./recollection.ts";

const MAX_OF_A_KIND = 5;

const fold = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
const nameOf = (path: string): string => fold(path.replace(NOTE_FILE, ""));

export class NoteGraph<Note extends Facts> {
  readonly #byPath: Map<string, Note>;
  readonly #byName: Map<string, Note[]>;
  readonly #byKey: Map<string, Note[]>;
  readonly #successors = new Map<Note, Note[]>();
  readonly #opponents = new Map<Note, Note[]>();

  constructor(
    notes: Note[],
    private readonly today: string,
  ) {
    const by = (keyOf: (note: Note) => string): Map<string, Note[]> =>
      new Map(groupBy(notes, keyOf).map((same) => [keyOf(same[0]), same]));
    this.#byPath = new Map(notes.map((note) => [nameOf(note.file), note]));
    this.#byName = by(({ file }) => nameOf(posix.basename(file)));
    this.#byKey = by(({ key, value }) => (key && value ? fold(key) : ""));
    this.#byKey.delete("");
    for (const note of notes) {
      for (const old of this.#linked(note, note.supersedes)) {
        // A run may have been misled, so it can dispute what a person wrote, but not retire it.
        if (note.run && !old.run) this.#oppose(note, old);
        else this.#successors.set(old, [...(this.#successors.get(old) ?? []), note]);
      }
      for (const other of this.#linked(note, note.contradicts)) this.#oppose(note, other);
    }
  }

  gapsIn(note: Note): Gap[] {
    const { file } = note;
    const some = (kind: Gap["kind"], others: string[]): Gap[] =>
      [...new Set(others)].slice(0, MAX_OF_A_KIND).map((other) => ({ kind, file, other }));
    const filesOf = (notes: Note[]): string[] => notes.map((each) => each.file);
    // Nothing else about it matters any more.
    if (this.#successors.has(note)) return some("superseded", filesOf(this.replacementsOf(note)));

    const shaky = this.#linked(note, note.dependsOn).filter(
      (base) => this.isOverdue(base) || this.#successors.has(base),
    );
    const targets = [...note.supersedes, ...note.contradicts, ...note.dependsOn, ...note.cites];
    return [
      ...(this.isOverdue(note) ? [{ kind: "outdated", file, since: note.review } as const] : []),
      ...some("outdated", filesOf(shaky)),
      ...some("conflict", filesOf(this.opponentsOf(note))),
      ...some(
        "missing",
        targets.filter((target) => this.#isMissing(note, target)),
      ),
    ];
  }

  isOverdue({ review }: Note): boolean {
    return review !== undefined && review < this.today;
  }

  /** The ends of the chains that supersede it. Where those run in a circle, its direct successors. */
  replacementsOf(note: Note): Note[] {
    const direct = this.#successors.get(note) ?? [];
    const later = new Set(direct);
    for (const each of later) for (const next of this.#successors.get(each) ?? []) later.add(next);
    const ends = [...later].filter((each) => !this.#successors.has(each));
    return ends.length > 0 ? ends : direct;
  }

  opponentsOf(note: Note): Note[] {
    const rivals = this.#byKey.get(fold(note.key ?? "")) ?? [];
    const disagreeing = note.value
      ? rivals.filter(({ value = "" }) => fold(value) !== fold(note.value ?? ""))
      : [];
    return [...(this.#opponents.get(note) ?? []), ...disagreeing].filter(
      (other) => !this.#successors.has(other),
    );
  }

  withKey(key: string): Note[] {
    return (this.#byKey.get(fold(key)) ?? []).filter((note) => !this.#successors.has(note));
  }

  #oppose(one: Note, other: Note): void {
    this.#opponents.set(one, [...(this.#opponents.get(one) ?? []), other]);
    this.#opponents.set(other, [...(this.#opponents.get(other) ?? []), one]);
  }

  #linked(from: Note, targets: string[]): Note[] {
    return targets.flatMap((target) => this.#find(from, target) ?? []).filter((note) => note !== from);
  }

  /** Beside the note, then from the top of the folder, then, for a name with no extension, anywhere. Itself comes last. */
  #find(from: Note, target: string): Note | undefined {
    const found = [
      this.#byPath.get(nameOf(posix.join(posix.dirname(from.file), target))),
      this.#byPath.get(nameOf(posix.join(".", target))),
      ...(NOTE_FILE.test(target) ? [] : (this.#byName.get(nameOf(target)) ?? [])),
    ].filter((note) => note !== undefined);
    return found.find((note) => note !== from) ?? found[0];
  }

  /** What lies outside the folder is not looked for. */
  #isMissing(note: Note, target: string): boolean {
    const isOutside =
      target.includes("://") || posix.join(posix.dirname(note.file), target).startsWith("../");
    return !isOutside && !this.#find(note, target);
  }
}
