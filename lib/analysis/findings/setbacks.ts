// The findings about the agent's conduct: `loop`, `failure-streak` and `interruption`.
import { originalOf, type PlacedBlock } from '../../core/session/thread';
import { formatList, plural } from '../../core/text/format';
import { oneLine } from '../../core/text/strings';
import { yieldPeriodically } from '../holders';
import { groupBy, sumOf } from '../lists';
import { viewOfResult } from '../reading/result-view';
import { textEnds } from '../text-ends';
import { textAction, type Attempt } from './attempts';
import { nameOf, type Case, type Detection, type Subject } from './finding';
import { troubleIn, type Move, type Trouble } from './trouble';

const QUOTE_LENGTH = 100;

/** `shown` is the block to lead the user to. */
type Placed = Move & { shown?: PlacedBlock; result?: PlacedBlock };
type Call = Placed & Attempt;

async function readMoves(subject: Subject): Promise<Placed[]> {
  const { thread, blocks, contents, signal } = subject;
  const moves: Placed[] = [];
  const actsInText = !blocks.some(({ block }) => block.kind === 'call');
  for (const [index, placed] of blocks.entries()) {
    await yieldPeriodically(index, signal);
    const { block, from, addedBy } = placed;
    if (addedBy) continue;
    if (block.kind === 'user' && !block.reminder && !block.memory) {
      const [step, message, shown] = [from - 1, await textEnds(block, contents), blocks[index - 1]];
      const action =
        actsInText && shown?.block.kind === 'assistant' && textAction(await textEnds(shown.block, contents));
      moves.push(action ? { step, ...action, output: message, shown } : { step, message, shown: placed });
    } else if (block.kind === 'result' && block.call) {
      const { call } = thread.pair(block.call.pair);
      if (!call) continue;
      const shown = originalOf(call);
      const [input, output] = [await textEnds(shown.block, contents), await textEnds(block, contents)];
      moves.push({
        step: shown.from - 1,
        tool: block.call.tool,
        input,
        output,
        failed: block.failed,
        shown,
        result: placed,
      });
    }
  }
  // Step 0 holds what a fork copied from its parent. The sort is stable, so a recorded stop comes last in its step.
  const stops = thread.interruptions.map((step): Placed => ({ step, interrupted: true }));
  return [...moves, ...stops].filter(({ step }) => step > 0).sort((a, b) => a.step - b.step);
}

const read = new WeakMap<Subject, Promise<Placed[]>>();

function movesOf(subject: Subject): Promise<Placed[]> {
  if (!read.has(subject)) read.set(subject, readMoves(subject));
  return read.get(subject)!;
}

/** The thread's tool calls, with their text and the blocks of their results. */
export const callsOf = async (subject: Subject): Promise<(Attempt & { result: PlacedBlock })[]> =>
  (await movesOf(subject)).filter((move): move is Call & { result: PlacedBlock } => !!move.result);

const found = new WeakMap<Subject, Trouble<Placed>>();

async function troubleOf(subject: Subject): Promise<Trouble<Placed>> {
  if (!found.has(subject)) found.set(subject, troubleIn(await movesOf(subject)));
  return found.get(subject)!;
}

/** The input of some steps, which is what it cost to take them. */
function inputOf(steps: readonly number[], { thread }: Subject): number {
  return sumOf([...new Set(steps)], (number) => {
    const { usage, tokens } = thread.steps[number - 1];
    return usage?.input ?? tokens;
  });
}

function caseOf(calls: readonly Call[], text: string, subject: Subject): Case {
  const [{ step, shown }, lastStep] = [calls[0], calls[calls.length - 1].step];
  const steps = calls.map((call) => call.step).filter((each) => each > step);
  return {
    step,
    lastStep,
    block: shown?.block.id,
    text: `Steps ${step} to ${lastStep}: ${text}`,
    tokens: inputOf(steps, subject),
  };
}

const labelOf = ({ shown, input }: Call): string => nameOf(shown?.block.call ? shown.block.label : input);

function quote(call: Call): string {
  const { output, about = '' } = viewOfResult(call.output.replace(/<\/?tool_use_error>/g, ''));
  const text = output.trim() || about;
  return text ? `“${oneLine(text, QUOTE_LENGTH)}”` : 'empty';
}

function whatRepeated(calls: readonly Call[]): string {
  const labels = [...groupBy(calls, labelOf).keys()];
  if (labels.length === 1) {
    // A short label leaves out long arguments, so calls that differ can share one.
    const isOneCall = calls.every(({ shown }) => shown?.block.label === calls[0].shown?.block.label);
    return `${labels[0]} was called ${calls.length} times, with the same ${isOneCall ? 'result' : 'results'}`;
  }
  const named = formatList(labels.length > 3 ? [...labels.slice(0, 2), 'others'] : labels);
  return `${named} took turns for ${calls.length} calls, with the same results`;
}

/** The message tells of the costliest case, which is the one that the finding leads to. */
function detection(cases: Case[], noun: string, describe: (index: number) => string): Detection {
  const worst = cases.reduce((most, { tokens }, index) => (tokens > cases[most].tokens ? index : most), 0);
  const others = cases.length > 1 ? ` It is the costliest of ${plural(cases.length, noun)}.` : '';
  return { cases, message: cases.length > 0 ? describe(worst) + others : '', isAvoidable: false };
}

export async function loop(subject: Subject): Promise<Detection> {
  const { loops } = await troubleOf(subject);
  const cases = loops.map((calls) =>
    caseOf(calls, `${whatRepeated(calls)}. The first result was ${quote(calls[0])}.`, subject),
  );
  return detection(
    cases,
    'loop',
    (at) => `The agent went in circles from step ${cases[at].step}: ${whatRepeated(loops[at])}.`,
  );
}

export async function failureStreak(subject: Subject): Promise<Detection> {
  const { streaks } = await troubleOf(subject);
  const cases = streaks.map((calls) => {
    const first = `The first was ${labelOf(calls[0])}, and its result was ${quote(calls[0])}.`;
    return caseOf(calls, `${calls.length} calls failed. ${first}`, subject);
  });
  return detection(
    cases,
    'streak',
    (at) => `${streaks[at].length} calls failed in a row, from step ${cases[at].step}.`,
  );
}

export async function interruption(subject: Subject): Promise<Detection> {
  const { interruptions } = await troubleOf(subject);
  const cases = interruptions.map((move): Case => {
    const { step, shown } = move;
    const what = 'tool' in move ? `stopped or refused ${labelOf(move)}` : 'stopped the agent';
    // How much of the work before it was wasted cannot be told.
    return {
      step,
      lastStep: step,
      block: shown?.block.id,
      text: `Step ${step}: the user ${what}.`,
      tokens: 0,
    };
  });
  const when = cases.length === 1 ? 'at' : `${cases.length} times, first at`;
  const message = `The user interrupted the agent ${when} step ${cases[0]?.step}.`;
  return { cases, message, isAvoidable: false };
}
