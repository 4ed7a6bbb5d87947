// Many people, each with something for their next digest.

export const addressOf = (platform, number) => (platform === "slack" ? `U_P${number}` : `ou_p${number}`);

/** `p1`, `p2` and so on, for `people` in intray.yaml. */
export function crowdOf(platform, size, entry = { timezone: "Europe/Berlin" }) {
  return Object.fromEntries(
    Array.from({ length: size }, (_, index) => [
      `p${index + 1}`,
      { [platform]: addressOf(platform, index + 1), ...entry },
    ]),
  );
}

export const GIVE_CROWD_NEWS = `insert into notices (person, kind, urgent, subject, cause, times, "leftOut", carried)
  select id, 'service', 0, 'Intray', '"Some news."', 1, 0, 0 from people where id like 'p%'`;
