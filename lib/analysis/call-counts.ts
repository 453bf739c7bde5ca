import type { Session } from '../core/session/session';
import { totalsOf } from '../core/session/totals';
import { formatInteger, plural } from '../core/text/format';
import { sumOf } from './lists';

/**
 * A file is counted whole, by its format's own rules, and a session is one run that may span several files.
 * This says why the first file's count of model calls is not the session's, where it is not.
 */
export function callCountSentence(session: Session): string | undefined {
  const { origin } = session.start;
  if (origin.type !== 'import' || origin.files.length === 0) return undefined;
  const { steps, unreportedCalls = 0 } = totalsOf(session);
  const [first, ...others] = origin.files.map(({ counts }) => counts.modelCalls);
  if (first === null || first === steps) return undefined;

  const elsewhere = sumOf(others, (calls) => calls ?? 0);
  const threads = [...session.threads.values()];
  const unseen = steps - first - elsewhere;
  const summaries = Math.min(
    -unseen,
    sumOf(threads, ({ edits }) => edits.filter(({ edit }) => edit.summaryCall).length),
  );
  const left = -unseen - Math.max(0, summaries);
  const are = (count: number): string => `${formatInteger(count)} ${count === 1 ? 'is' : 'are'}`;
  const reasons = [
    elsewhere > 0 && `${are(elsewhere)} in ${plural(others.length, 'other file')}`,
    unseen > 0 &&
      (unseen <= unreportedCalls
        ? `${plural(unseen, 'response')} had no usage, and the file's count goes by usage`
        : `${are(unseen)} known only from the conversation, with no record of the call itself`),
    summaries > 0 && `${plural(summaries, 'call')} wrote a summary, which is paid for but is no step`,
    left > 0 && `${are(left)} in another run or an abandoned branch, or recorded twice`,
  ];
  return `The session has ${plural(steps, 'call')}, and this file counts ${formatInteger(first)}: ${reasons.filter(Boolean).join('; ')}.`;
}
