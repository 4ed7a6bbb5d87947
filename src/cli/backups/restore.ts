// `intray restore`. It checks the backup and prepares the database before it touches the home, takes back every
// change if it then fails, and only ever reads the backup.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHome, type Home, locateHome } from "../../config/home.ts";
import { pauseAfterRestore } from "../../lifecycle/restoring.ts";
import { refuseUsedStore } from "../../store/copy.ts";
import { isPostgres } from "../../store/engine.ts";
import { lockHome } from "../../store/home-lock.ts";
import { copyDatabaseFiles, inAnyFormat, SIDE_FILES } from "../../store/snapshot.ts";
import { Refusal } from "../../words/refusal.ts";
import { locationOf } from "../database.ts";
import { print } from "../output.ts";
import { Changes } from "./changes.ts";
import { copyDatabase, setAside, withStore } from "./databases.ts";
import { raw } from "./disk.ts";
import { FilePlan } from "./file-plan.ts";
import { keepFromPrograms } from "./hiding.ts";
import { type BackupInfo, readVerifiedInfo } from "./info.ts";
import { draftFolderOf } from "./layout.ts";
import { carryOver, readOldDatabase } from "./old-database.ts";
import { describeRestore, type Restored } from "./restore-report.ts";
import { refusalFor } from "./wording.ts";

export async function restore(home: Home, folder: string): Promise<void> {
  const backup = locateHome(folder, {});
  const isHome = (): boolean =>
    existsSync(home.root) && realpathSync(backup.root) === realpathSync(home.root);
  if (!existsSync(backup.database) || isHome())
    throw new Refusal("invalid", `${backup.root} is not a backup. Name a folder that intray backup made.`);
  try {
    const info = await readVerifiedInfo(backup);
    print(describeRestore(await whileStopped(home, (changes) => bringBack(home, backup, info, changes))));
  } catch (error) {
    throw refusalFor(error, backup.database, "Nothing was changed.");
  }
  keepFromPrograms(home, backup.root);
}

/** Holds the home's lock, and gives `work` an empty draft folder. A home that is made here goes again if it fails. */
function whileStopped<Result>(home: Home, work: (changes: Changes) => Promise<Result>): Promise<Result> {
  return Changes.allOrNothing(async (making) => {
    making.addFolder(raw(home.root));
    const lock = lockHome(home);
    const clearDrafts = (): void => rmSync(draftFolderOf(home), { recursive: true, force: true });
    try {
      clearDrafts();
      mkdirSync(draftFolderOf(home), { mode: 0o700 });
      return await Changes.allOrNothing(work);
    } finally {
      clearDrafts();
      lock.release();
    }
  });
}

async function bringBack(home: Home, backup: Home, info: BackupInfo, changes: Changes): Promise<Restored> {
  const draft = join(draftFolderOf(home), "backup.db");
  copyDatabaseFiles(backup.database, draft);
  const { runs } = await inAnyFormat(draft, (db) =>
    db
      .selectFrom("runs")
      .select((eb) => eb.fn.countAll<number>().as("runs"))
      .executeTakeFirstOrThrow(),
  );

  const blameBackup = (error: unknown): never => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, error.message.replaceAll(draft, backup.database));
  };
  await withStore(draft, (store) => store.upgrade()).catch(blameBackup);

  const templates = untouchedTemplates(home);
  // The .env that will be in force says where the database is.
  const location = locationOf({ ...home, env: templates.includes(home.env) ? backup.env : home.env });
  if (isPostgres(location))
    await withStore(location, (store) => store.write((tx) => refuseUsedStore(store, tx)));
  const { old, fault } = await readOldDatabase(home, backup, info, location);
  // Only a new home's token gives way. In a used one, it may have replaced a token that leaked.
  const isNew = templates.includes(home.config) && !old && !fault;
  const files = await FilePlan.of(backup, info, home, isNew ? [...templates, home.token] : templates);

  let madeAt: number | undefined;
  let carried: Restored["carried"];
  const copyTo = (target: string): Promise<number> =>
    copyDatabase(draft, target, async (tx) => {
      madeAt = await pauseAfterRestore(tx, backup.root);
      carried = old && (await carryOver(tx, old));
    }).catch(blameBackup);

  let keptAs: string | undefined;
  if (isPostgres(location)) {
    files.carryOut(changes);
    // Last, since it is the one change that cannot be taken back.
    await copyTo(location);
  } else {
    const ready = join(draftFolderOf(home), "ready.db");
    await copyTo(ready);
    files.carryOut(changes);
    keptAs = setAside(home.database, "before-restore", changes);
    changes.move(raw(ready), raw(home.database));
    for (const path of [home.progressMark, ...SIDE_FILES.map((suffix) => home.checkpoints + suffix)])
      changes.discard(raw(path));
    // An empty mark claims no progress, and still shows that the home has had a database.
    const mark = join(draftFolderOf(home), "mark");
    writeFileSync(mark, "", { mode: 0o600 });
    changes.move(raw(mark), raw(home.progressMark));
  }
  return { home, backup, location, info, madeAt, runs, files, keptAs, carried, fault };
}

/** Those of intray.yaml and .env that are missing, empty, or as a first start writes them. */
function untouchedTemplates(home: Home): string[] {
  const fresh = locateHome(join(draftFolderOf(home), "new-home"), {});
  createHome(fresh);
  const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");
  return (["config", "env"] as const)
    .filter((part) => ["", textOf(fresh[part])].includes(textOf(home[part])))
    .map((part) => home[part]);
}
