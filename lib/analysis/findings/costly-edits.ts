import { HOUR_SECONDS } from '../../core/session/prefix-cache';
import { tokensIn, type PlacedEdit, type Thread } from '../../core/session/thread';
import { billsOf, methodOf, type Bill } from '../../core/session/totals';
import { formatTokens, plural } from '../../core/text/format';
import { compactionDepths } from '../compactions';
import { groupBy } from '../lists';
import { editRef } from '../reach';
import { tokensOfCases, were, type Case, type Detector } from './finding';

/** An edit in the middle of the window, if it cost more in cache misses than it saved afterwards. */
export const cacheBreak: Detector = ({ session, thread }) => {
  const hasEdits = thread.edits.some(({ edit }) => edit.move !== 'compact');
  const bills = hasEdits ? billsOf(thread, session.start.model, methodOf(session)) : [];
  const isCached = bills.some(({ usage }) => usage?.cacheRead);
  const cases: Case[] = [];
  let isAvoidable = false;
  let horizon = thread.nextStep;
  for (const [step, edits] of isCached ? [...groupBy(thread.edits, ({ step }) => step)].reverse() : []) {
    // A compaction cannot avoid breaking the cache, and the savings of earlier edits end there.
    if (edits.some(({ edit }) => edit.move === 'compact')) {
      horizon = step;
      continue;
    }
    const cause = edits.find(({ removed }) => removed.some(({ from }) => from < step));
    const miss = cause && missAt(step, edits, thread, bills);
    if (!miss) continue;
    const { cacheRead, cacheWrite } = bills[step - 1].price;
    if (miss.freed * (horizon - step) * cacheRead >= miss.tokens * (cacheWrite - cacheRead)) continue;
    isAvoidable ||= cause.removed.some(({ block }) => block.kind === 'result');
    const gain = miss.freed > 0 ? `, to free ${formatTokens(miss.freed)}` : '';
    const text = `${formatTokens(miss.tokens)} missed the cache${gain}. ${cause.edit.why}`;
    cases.push({ step, edit: editRef(cause), text, tokens: miss.tokens });
  }
  const isLoad = ({ edit }: Case): boolean => thread.edits[edit!.index].removed[0].block.kind === 'tools';
  if (session.start.policy?.loadout && cases.every(isLoad)) {
    const loads = `Loading tools caused ${plural(cases.length, 'large cache miss', 'large cache misses')}`;
    return {
      cases,
      message: `${loads}, so ${formatTokens(tokensOfCases(cases))} had to be sent afresh.`,
      isAvoidable,
    };
  }
  const what = `${plural(cases.length, 'edit')} in the middle of the window broke the prompt cache`;
  const message = `${what}. Sending ${formatTokens(tokensOfCases(cases))} afresh cost more than the smaller window saved.`;
  return { cases, message, isAvoidable };
};

interface Miss {
  /** Tokens that the previous call had sent, and that this call did not get from the cache. */
  tokens: number;
  freed: number;
}

/** Undefined if the cache was hit, or would have missed anyway because it expired or the model changed. */
function missAt(number: number, edits: PlacedEdit[], { steps }: Thread, bills: Bill[]): Miss | undefined {
  const [earlier, { usage, price }] = [bills[number - 2]?.usage, bills[number - 1]];
  if (!earlier || usage?.cacheRead === undefined) return undefined;
  const [before, step] = [steps[number - 2], steps[number - 1]];
  const idleSeconds = ((step.time ?? 0) - (before.time ?? Infinity)) / 1000;
  const lifetime = earlier.cacheWriteHour ? HOUR_SECONDS : price.cache.lifetimeSeconds;
  if (idleSeconds > lifetime || step.model !== before.model) return undefined;

  const inMiddle = edits.filter(({ removed }) => removed.some(({ from }) => from < number));
  const removed = tokensIn(inMiddle.flatMap((edit) => edit.removed));
  const added = step.tokens - (before.tokens - removed);
  const tokens = Math.min(earlier.input - removed, usage.input - added) - usage.cacheRead;
  // Encrypted reasoning has no count, so only the provider's figures show what dropping it freed.
  const freed =
    Math.max(removed, earlier.input + added - usage.input) -
    tokensIn(inMiddle.flatMap((edit) => edit.inserted));
  return tokens >= price.cache.shortestTokens ? { tokens, freed } : undefined;
}

export const compoundedSummary: Detector = ({ thread }) => {
  const compounded = [...compactionDepths(thread)].filter(([, depth]) => depth > 1);
  const cases = compounded.map(([placed, depth]): Case => ({
    step: placed.step,
    edit: editRef(placed),
    text: `This summary is the last in a chain of ${depth}, and stands for ${formatTokens(tokensIn(placed.removed))}.`,
    tokens: tokensIn(placed.removed),
  }));
  const deepest = compounded.reduce((most, [, depth]) => Math.max(most, depth), 0);
  const what = `${were(cases, 'compaction')} made from an earlier summary`;
  const message = `${what}, so the oldest history has been through ${deepest} summaries. What one summary drops, no later one can restore.`;
  return { cases, message, isAvoidable: true };
};
