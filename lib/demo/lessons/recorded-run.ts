import { parsePolicy } from '../../agent/policy';
import type { Block } from '../../core/session/blocks';
import type { Session } from '../../core/session/session';
import { totalsOf } from '../../core/session/totals';
import { formatInteger, plural } from '../../core/text/format';
import { settingOf } from './settings';

export const OUTCOMES = [
  'It gives the right answer',
  'It answers, but is wrong or only partly right',
  'It never answers',
];

/** What the lesson on a real model says of a recording. All of it is read from the log. */
export interface RecordedRun {
  question: string;
  /** The tool's largest result, and what the model got in its place, if the policy replaced it. */
  result: Block;
  standIn?: Block;
  /** A few words for what the model was given, and a sentence. */
  given: string;
  setting: string;
  retrievals: number;
  /** An index into `OUTCOMES`. */
  outcome: number;
  /** What the model did, in a sentence or two. */
  account: string;
}

function givenFor(session: Session, standIn: Block | undefined): string {
  if (!standIn) return 'The whole result';
  if (standIn.form === 'truncated') return 'The result, truncated';
  const pointer = settingOf(parsePolicy(session.start.policy), 'offload.pointer');
  if (pointer === 'digest') return 'A pointer with a digest';
  return pointer === 'bare' ? 'A pointer that says nothing' : 'A pointer with a preview';
}

export function recordedRun(session: Session): RecordedRun {
  const placed = [...session.blocks.values()];
  const [largest] = placed
    .filter(({ block }) => block.kind === 'result')
    .sort((a, b) => b.block.tokens - a.block.tokens);
  const standIn = largest.removedBy?.inserted[0]?.block;
  const given = givenFor(session, standIn);
  const { retrievals } = totalsOf(session);
  const checks = session.stop?.grade?.checks ?? [];
  const hasAnswered = session.stop?.reason === 'answered';
  const canRead = standIn?.form === 'pointer';
  return {
    question: placed.find(({ block }) => block.kind === 'user')!.block.label,
    result: largest.block,
    standIn,
    given,
    setting: [
      `A tool returns ${formatInteger(largest.block.tokens)} tokens.`,
      standIn && `The model gets ${plural(standIn.tokens, 'token')} in their place: ${given.toLowerCase()}.`,
      canRead && 'It has readers, with which it can open the rest.',
    ]
      .filter(Boolean)
      .join(' '),
    retrievals,
    outcome: !hasAnswered ? 2 : session.stop?.grade?.passed ? 0 : 1,
    account: [
      canRead && (retrievals > 0 ? `It made ${plural(retrievals, 'retrieval')}.` : 'It never used a reader.'),
      hasAnswered &&
        `Its answer passed ${checks.filter(({ passed }) => passed).length} of ${plural(checks.length, 'check')}.`,
    ]
      .filter(Boolean)
      .join(' '),
  };
}
