// Keeps a server or a program away from Intray's keys, data and code, and from other people's files.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Home, resolvePath } from "../../config/home.ts";
import { fromChatFolder, type Loan, Shelf, shelvesFolder } from "../received/shelf.ts";
import { findBubblewrap, ISOLATION, whyNotConfined } from "./bubblewrap.ts";
import { operatorsFolders, realPaths, recordedBackups } from "./home-parts.ts";
import { mountArguments, type Overlay } from "./mounts.ts";
import { makeOwnFolder, variablesFor } from "./own-folder.ts";
import { createStandIn, syncStandIn } from "./stand-in-home.ts";

export interface Command {
  command: string;
  args: string[];
  cwd: string;
}

interface Terms {
  /** What the operator wrote in a server's entry. What a model wrote opens nothing. */
  named?: string[];
  /** Asked each time, since a server outlives changes to the configuration. */
  specFiles(): string[];
  overlay?: Overlay | undefined;
  /** It acts for one person, so what it writes outside the workspace is its own, and goes when it stops. */
  isPersonal?: boolean;
}

/** One for each server, through all its restarts, and one for each run of a program. */
export class Sandbox {
  readonly isConfined = whyNotConfined() === undefined;
  #shelf: Shelf | undefined;
  #ownFolder: string | undefined;
  /** What the latest process was started with, of the things that a running one cannot be told. */
  #started: { landmarks: string[]; fromChat: string | undefined } | undefined;

  constructor(
    private readonly home: Home,
    private readonly terms: Terms,
  ) {}

  /** Set for the process that `wrap` has just prepared, unless its entry sets them. */
  get variables(): Record<string, string> {
    return this.#ownFolder ? variablesFor(this.isConfined ? this.home.scratch : this.#ownFolder) : {};
  }

  /** What to start in place of `command`. It is the same where there is no bubblewrap. */
  wrap({ command, args, cwd }: Command): Command {
    const bubblewrap = findBubblewrap();
    const { home } = this;
    if (this.terms.isPersonal) this.#ownFolder ??= makeOwnFolder(home);
    const own = this.#ownFolder;
    if (!this.isConfined) return { command, args, cwd: own && cwd === home.scratch ? own : cwd };
    if ("fault" in bubblewrap) throw new Error(bubblewrap.fault);
    const hasBeenServed = existsSync(home.lock);
    if (hasBeenServed) createStandIn(home);
    syncStandIn(home);

    const fromChat = identityOf(fromChatFolder(home));
    const swap =
      fromChat && hasBeenServed ? { shown: this.#ownShelf().folder, at: fromChatFolder(home) } : undefined;
    this.#started = { landmarks: this.#landmarks(), fromChat };
    const { named: words = [], specFiles, overlay } = this.terms;
    const named = words
      .map((word) => word.replace(/^--?[\w-]+=/, ""))
      // What is named is shared between people, so a word such as `example.com` must not pass for a file.
      .filter((word) => !own || /^[.~/]/.test(word) || existsSync(resolvePath(cwd, word)))
      .map((word) => resolvePath(cwd, word));
    const mounts = mountArguments(home, { named, swap, overlay, own, specs: specFiles() });
    return {
      command: bubblewrap.program,
      args: [...ISOLATION, ...mounts, "--chdir", cwd, "--", command, ...args],
      cwd,
    };
  }

  /** Mounts are fixed when a process starts. So one that would see a new backup, miss a folder or could change a spec has to start again. */
  isOutdated(loan: Loan | undefined): boolean {
    const started = this.#started;
    if (!started) return false;
    if (loan?.folders && started.fromChat !== identityOf(fromChatFolder(this.home))) return true;
    return this.#landmarks().some((landmark) => !started.landmarks.includes(landmark));
  }

  /** Makes one call, with the files that are lent to it, and keeps what it has written. */
  async during<T>(loan: Loan | undefined, call: () => Promise<T>): Promise<T> {
    if (!this.isConfined) return loan ? Shelf.inWorkspace(this.home).during(loan, call) : call();
    syncStandIn(this.home);
    const shelf = loan?.folders ? this.#ownShelf() : this.#shelf;
    try {
      return await (shelf && loan ? shelf.during(loan, call) : call());
    } finally {
      syncStandIn(this.home);
    }
  }

  /** Once its process has ended for good. */
  close(): void {
    if (this.#ownFolder) rmSync(this.#ownFolder, { recursive: true, force: true });
    if (!this.isConfined) return;
    syncStandIn(this.home);
    this.#shelf?.remove();
  }

  #ownShelf(): Shelf {
    if (!this.#shelf) {
      mkdirSync(shelvesFolder(this.home), { recursive: true, mode: 0o700 });
      this.#shelf = new Shelf(this.home, mkdtempSync(join(shelvesFolder(this.home), "shelf-")));
    }
    return this.#shelf;
  }

  #landmarks(): string[] {
    const { home } = this;
    const specs = realPaths(this.terms.specFiles());
    return [home.workspace, ...operatorsFolders(home), ...recordedBackups(home), ...specs].flatMap(
      (path) => identityOf(path) ?? [],
    );
  }
}

/** Differs once a file or folder has been deleted and made again, which takes a mount off it. Undefined for a link. */
function identityOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && !stats.isSymbolicLink() ? `${path} ${stats.ino} ${stats.birthtimeMs}` : undefined;
}
