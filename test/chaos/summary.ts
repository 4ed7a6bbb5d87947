const MAX_SHOWN = 40;

/** Counts by heading and name. Those named here are shown even at zero. */
export function makeTally() {
  const counts = {
    kills: {
      all: 0,
      "with a call in flight": 0,
      "with an effect in flight": 0,
      "with a client's call in flight": 0,
    },
    runs: { all: 0 },
    effects: { all: 0, repeats: 0 },
    Actions: { all: 0, "unknown outcomes": 0 },
    clients: { all: 0 },
    decisions: {},
    messages: { letters: 0, digests: 0 },
    faults: {},
  };
  const tally = (heading, name, more = 1) => {
    counts[heading][name] = (counts[heading][name] ?? 0) + more;
  };
  return { counts, tally };
}

export function tallyEvidence(tally, { runs, effects, actions, letters, digests, errands }) {
  for (const { order, status } of runs.values())
    for (const name of ["all", `by ${order?.way ?? "a client"}`, status]) tally("runs", name);
  for (const { key, way } of errands.values()) {
    for (const name of ["all", `by ${way}`]) tally("clients", name);
    tally(
      "clients",
      "unknown outcomes",
      actions.filter((one) => one.kind === "unknown" && one.key === key).length,
    );
    tally("clients", "effects", effects.get(key)?.length ?? 0);
  }
  for (const arrivals of effects.values()) {
    tally("effects", "all", arrivals.length);
    tally("effects", "repeats", arrivals.length - 1);
    tally("effects", arrivals[0].name === "refund" ? "gated" : "low risk", arrivals.length);
  }
  for (const { kind, final, attempts, wasShown } of actions) {
    tally("Actions", "all");
    if (kind === "unknown") tally("Actions", "unknown outcomes");
    if (kind === "unknown" && final?.status === "withdrawn") tally("Actions", "closed by a late outcome");
    if (wasShown) tally("Actions", "found on a card");
    tally("decisions", "sent", attempts.length);
    if (final?.decision) tally("decisions", final.decision);
  }
  tally("messages", "letters", letters.length);
  for (const titles of digests.values()) tally("messages", "digests", titles.length);
}

export function formatSummary({ seed, replicas, ledger, killingMs, drainingMs, counts, violations }) {
  const seconds = (ms, digits = 0) => `${(ms / 1_000).toFixed(digits)} s`;
  const line = ([heading, named]) =>
    heading.padEnd(11) +
    Object.entries(named)
      .sort(([a], [b]) => Number(b === "all") - Number(a === "all") || a.localeCompare(b))
      .map(([name, count]) => (name === "all" ? count : `${name} ${count}`))
      .join(", ");
  return [
    `Chaos with seed ${seed}, replicas ${replicas}, ledger ${ledger}`,
    `time       ${seconds(killingMs)} (${seconds(killingMs / counts.kills.all, 2)} a kill), and ${seconds(drainingMs)} to drain and check`,
    ...Object.entries(counts).map(line),
    `violations ${violations.length}`,
    ...violations.slice(0, MAX_SHOWN).map((violation) => `  ${violation}`),
  ].join("\n");
}
