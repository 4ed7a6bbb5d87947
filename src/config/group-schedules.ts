// A schedule that a group owns is read as one schedule for each member, such as `brief/amy`. Whatever is kept by a
// trigger's name is then each member's own: its history, its baseline, its pause and its failures.

/** No name in the file, and no person's key, can hold a slash. */
export function memberScheduleName(name: string, member: string): string {
  return `${name}/${member}`;
}

/** The key under `triggers` that a trigger comes from. */
export function nameInFile(triggerName: string): string {
  return triggerName.replace(/\/.*/, "");
}

/** The name of a member's schedule once their key has changed. Any other name stays as it is. */
export function withMemberRenamed(triggerName: string, member: string): string {
  return triggerName.includes("/") ? memberScheduleName(nameInFile(triggerName), member) : triggerName;
}
