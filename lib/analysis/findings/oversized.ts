import { isReply } from '../../core/policy/block-filters';
import { isVisibleAt, type PlacedBlock } from '../../core/session/thread';
import { formatInteger, formatPercent, formatTokens, plural } from '../../core/text/format';
import {
  tokensOfCases,
  nameOf,
  stepsIn,
  weightOf,
  were,
  type Case,
  type Detector,
  type Subject,
} from './finding';
import { remainingCopy } from './futile-offloads';

const OVERSIZED_TOKENS = 5000;
const OVERSIZED_SHARE = 0.25;

const limitOf = ({ session }: Subject): number =>
  Math.min(OVERSIZED_TOKENS, Math.ceil(session.budget.tokens * OVERSIZED_SHARE));

export const oversizedResult: Detector = (subject) => {
  // A result that was stored and also left in the window is reported as `copy-not-evicted` instead.
  const copies = new Set(subject.handles.map((own) => remainingCopy(own, subject)));
  const cases = oversized(subject, (placed) => !isReply(placed.block) && !copies.has(placed));
  const what = `${were(cases, 'result')} kept in the window at over ${formatInteger(limitOf(subject))} tokens`;
  return { cases, message: `${what}${consequence(cases, subject)}`, isAvoidable: true };
};

export const oversizedRetrieval: Detector = (subject) => {
  const cases = oversized(subject, ({ block }) => isReply(block));
  const what = `${plural(cases.length, 'retrieval')} brought over ${formatInteger(limitOf(subject))} tokens back into the window`;
  return { cases, message: `${what}${consequence(cases, subject)}`, isAvoidable: false };
};

function oversized(subject: Subject, isWanted: (placed: PlacedBlock) => boolean): Case[] {
  const limit = limitOf(subject);
  return subject.blocks
    .filter((placed) => placed.block.kind === 'result' && placed.block.tokens > limit)
    .filter((placed) => stepsIn(placed, subject) > 0 && isWanted(placed))
    .map((placed) => {
      const { id, label, tokens, retrieval } = placed.block;
      return {
        step: placed.from,
        block: id,
        ...(retrieval?.handle && { handle: retrieval.handle }),
        text: `${nameOf(label)}: ${formatTokens(tokens)}, for ${plural(stepsIn(placed, subject), 'step')}.`,
        tokens: weightOf([placed], subject),
      };
    });
}

function consequence(cases: Case[], { session, thread }: Subject): string {
  const refused = thread.steps.find((step) => step.refused)?.number;
  const isToBlame = refused && cases.some(({ block }) => isVisibleAt(session.blocks.get(block!)!, refused));
  if (isToBlame) return `, and the window overflowed at step ${refused}.`;
  const input = thread.steps.reduce((total, { tokens }) => total + tokens, 0);
  return `, and made up ${formatPercent(tokensOfCases(cases) / (input || 1))} of all that the model was sent.`;
}
