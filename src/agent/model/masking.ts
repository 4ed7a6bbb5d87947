// What a model may be shown. Inputs, arguments and the results of steps are stored as they came, for rules and
// tools. They are masked here, before anything is cut to size, because half a secret would no longer match.
import type { Secrets } from "../../lib/secrets.ts";
import type { Turn } from "../../runs/ledger.ts";
import type { RunRow } from "../../store/tables/index.ts";
import type { Situation } from "../proposal.ts";

/** A settled turn is masked once, unless more secrets have become known. The transcript's own cache depends on it. */
const maskedTurns = new WeakMap<Turn, { known: number; turn: Turn }>();

export function maskSituation(situation: Situation, secrets: Secrets): Situation {
  const { run, history, earlierRuns, events, vars, ownerVars, watch, scheduleHistory } = situation;
  const data = <Data>(value: Data): Data => JSON.parse(secrets.maskJson(JSON.stringify(value)));
  const turns = (all: Turn[]): Turn[] => all.map((turn) => maskTurn(turn, secrets));
  return {
    ...situation,
    run: maskRun(run, secrets),
    history: turns(history),
    earlierRuns: earlierRuns.map((each) => ({
      run: maskRun(each.run, secrets),
      history: turns(each.history),
    })),
    events: data(events),
    vars: data(vars),
    ownerVars: data(ownerVars),
    guidance: secrets.maskStrings(situation.guidance),
    watch: watch && {
      ...watch,
      ...secrets.maskStrings({ current: watch.current, previous: watch.previous }),
    },
    scheduleHistory: secrets.maskStrings(scheduleHistory),
  };
}

function maskRun(run: RunRow, secrets: Secrets): RunRow {
  const { input, headers, reason, text, watchedBefore } = run;
  return {
    ...run,
    ...secrets.maskStrings({ text, watchedBefore }),
    input: secrets.maskJson(input),
    enclosed: run.enclosed && secrets.maskJson(run.enclosed),
    headers: headers && secrets.maskJson(headers),
    reason: reason && secrets.maskJson(reason),
  };
}

function maskTurn(turn: Turn, secrets: Secrets): Turn {
  const known = secrets.values.size;
  const before = maskedTurns.get(turn);
  if (before?.known === known) return before.turn;
  const calls = turn.calls.map((call) => ({
    ...call,
    proposedArgs: secrets.maskJson(call.proposedArgs),
    editedArgs: call.editedArgs && secrets.maskJson(call.editedArgs),
    result: call.result && secrets.mask(call.result),
    enclosed: call.enclosed && secrets.maskJson(call.enclosed),
    editNote: call.editNote && secrets.mask(call.editNote),
  }));
  // Reasoning is sent back untouched or not at all.
  const reasoning = turn.reasoning && secrets.mask(turn.reasoning) === turn.reasoning ? turn.reasoning : null;
  const masked = { ...turn, text: secrets.mask(turn.text), reasoning, calls };
  maskedTurns.set(turn, { known, turn: masked });
  return masked;
}
