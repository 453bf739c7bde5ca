// Where an agent went in circles, kept failing or was stopped. It reads only text, so it needs no store.
import { isHarnessNote } from '../../wire/parts';
import {
  endsWait,
  hasFailed,
  hidesChange,
  isInterruption,
  isNudge,
  isPoll,
  isRefusal,
  mayChange,
  callSignature,
  resultSignature,
  type Attempt,
} from './attempts';

/** A thread's calls, the messages between them and the stops that its file records, in order. */
export type Move = Attempt | { step: number; message: string } | { step: number; interrupted: true };

export interface Trouble<Each extends Move> {
  /** The calls of each loop, in order. */
  loops: (Each & Attempt)[][];
  streaks: (Each & Attempt)[][];
  /** At most one for a step. */
  interruptions: Each[];
}

/** In how many steps the same call must get the same result. A second look at a sound result is routine. */
const FAILED_REPEATS = 3;
const SOUND_REPEATS = 4;
const STREAK_STEPS = 3;

const isAttempt = <Each extends Move>(move: Each): move is Each & Attempt => 'tool' in move;

const stepsOf = (moves: readonly Move[]): number => new Set(moves.map(({ step }) => step)).size;

/** Returns the moves that it was given, so a caller can add fields of its own to them. */
export function troubleIn<Each extends Move>(moves: readonly Each[]): Trouble<Each> {
  const turns: (Each & Attempt)[][] = [[]];
  const interruptions: Each[] = [];
  for (const move of moves) {
    const isStop = stops(move);
    if (isStop && interruptions.at(-1)?.step !== move.step) interruptions.push(move);
    // What the user says may be a reason to try again.
    if (isStop || ('message' in move && !isHarnessNote(move.message) && !isNudge(move.message)))
      turns.push([]);
    else if (isAttempt(move)) turns[turns.length - 1].push(move);
  }
  return { loops: turns.flatMap(loopsIn), streaks: turns.flatMap(streaksIn), interruptions };
}

function stops(move: Move): boolean {
  if ('tool' in move) return isRefusal(move.output);
  return 'interrupted' in move || isInterruption(move.message);
}

/** Runs of steps in which every call failed. */
function streaksIn<Each extends Attempt>(attempts: readonly Each[]): Each[][] {
  const failures = new Set(attempts.filter((attempt) => hasFailed(attempt) && !isPoll(attempt)));
  const soundSteps = new Set(attempts.filter((attempt) => !failures.has(attempt)).map(({ step }) => step));
  const runs: Each[][] = [[]];
  for (const attempt of attempts) {
    if (!soundSteps.has(attempt.step)) runs[runs.length - 1].push(attempt);
    else if (runs[runs.length - 1].length > 0) runs.push([]);
  }
  return runs.filter((run) => stepsOf(run) >= STREAK_STEPS);
}

/**
 * A call is in a loop if it keeps getting the same result while nothing new happens. A new call that may have changed
 * something, or a wait, is a reason to try again. A new read excuses a second look, but not a call that keeps failing.
 */
function loopsIn<Each extends Attempt>(attempts: readonly Each[]): Each[][] {
  const calls = attempts.map((attempt) => callSignature(attempt));
  const signatures = signaturesOf(attempts, calls);
  const seen = new Set<string | undefined>();
  const [failing, sound] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const repeats: number[][] = [];

  attempts.forEach((attempt, index) => {
    const signature = signatures[index];
    const isNew = signature === undefined || !seen.has(signature);
    const isWait = (signature !== undefined || failing.size > 0) && isPoll(attempt);
    if (isNew || isWait) sound.clear();
    if (isWait || (isNew && failing.size > 0 && !hasFailed(attempt) && mayChange(attempt))) failing.clear();
    if (signature === undefined || isWait) return;

    seen.add(signature);
    const [open, enough] = hasFailed(attempt) ? [failing, FAILED_REPEATS] : [sound, SOUND_REPEATS];
    const places = open.get(signature) ?? [];
    open.set(signature, places);
    // Calls that were made at once could not learn from one another.
    if (places.length > 0 && attempts[places[places.length - 1]].step === attempt.step) return;
    if (places.push(index) === enough) repeats.push(places);
  });

  /** If the same call got another answer straight afterwards, it was a poll, however its answers were worded. */
  function wasPoll(places: readonly number[]): boolean {
    const last = places[places.length - 1];
    return (
      calls[last + 1] === calls[last] &&
      signatures[last + 1] !== signatures[last] &&
      endsWait(attempts[last + 1])
    );
  }

  return overlapping(repeats.filter((places) => !wasPoll(places))).map((places) => {
    const members = new Set<string | undefined>(places.map((place) => signatures[place]));
    // Its calls were new in the first round, which therefore did not count.
    let start = places[0];
    while (start > 0 && members.has(signatures[start - 1])) start--;
    return attempts
      .slice(start, places[places.length - 1] + 1)
      .filter((_, at) => members.has(signatures[start + at]));
  });
}

/** Undefined for a call that is made once. Most are, so their results are never read. */
function signaturesOf(attempts: readonly Attempt[], calls: readonly string[]): (string | undefined)[] {
  const times = new Map<string, number>();
  for (const call of calls) times.set(call, (times.get(call) ?? 0) + 1);
  return calls.map((call, index) =>
    times.get(call) === 1 || hidesChange(attempts[index])
      ? undefined
      : `${call}\n${resultSignature(attempts[index])}`,
  );
}

/** Joins the lists of places that overlap, as those of an edit and a test that take turns do. */
function overlapping(lists: readonly number[][]): number[][] {
  const joined: number[][] = [];
  for (const list of lists.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (!last || list[0] > last[last.length - 1]) joined.push(list);
    else joined[joined.length - 1] = [...last, ...list].sort((a, b) => a - b);
  }
  return joined;
}
