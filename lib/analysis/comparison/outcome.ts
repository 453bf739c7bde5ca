import type { StopReason } from '../../core/session/events';
import { isOtherAgentsRun } from '../../core/session/other-agents';
import type { Session } from '../../core/session/session';
import { plural } from '../../core/text/format';
import { figuresOf } from '../what-if/figures';

export interface Outcome {
  /** Only sessions that `succeeded` are ranked by cost: stopping early is always cheap. */
  standing: 'succeeded' | 'failed' | 'unfinished';
  /** For a table: "Answer correct". */
  label: string;
  /** Follows the session's name in a sentence: "answered correctly". */
  predicate: string;
  /** What the outcome rests on: "10 of 10 checks". */
  detail: string;
}

const STOPS: Record<Exclude<StopReason, 'answered' | 'overflow'>, Omit<Outcome, 'detail'>> = {
  unanswered: { standing: 'failed', label: 'Could not answer', predicate: 'could not answer' },
  'step-limit': { standing: 'failed', label: 'Reached a limit', predicate: 'reached a limit' },
  'no-progress': { standing: 'failed', label: 'No progress', predicate: 'stopped making progress' },
  error: { standing: 'unfinished', label: 'Error', predicate: 'was stopped by an error' },
  cancelled: { standing: 'unfinished', label: 'Cancelled', predicate: 'was cancelled' },
};

/** For a what-if, `original` is the session that it replays, if that is loaded. */
export function outcomeOf(session: Session, original?: Session): Outcome {
  const { stop, main, start } = session;
  const lastStep = `at step ${main.steps.length}`;
  const whatIf = figuresOf(session);
  if (whatIf?.overflows.length) {
    const [{ step }] = whatIf.overflows;
    const where = whatIf.overflowStep ? `at step ${whatIf.overflowStep}` : `at step ${step} of a sub-agent`;
    return {
      standing: 'failed',
      label: 'Would go over the context limit',
      predicate: `would go over the context limit ${where}`,
      detail: where,
    };
  }
  if (whatIf?.facts.lost) {
    const loss = `lose ${plural(whatIf.facts.lost, 'detail')}`;
    return {
      standing: 'failed',
      label: `Would ${loss}`,
      predicate: `would ${loss} that the agent used later`,
      detail: 'that the agent used later, such as a path or an id',
    };
  }
  if (stop?.reason === 'overflow') {
    return {
      standing: 'failed',
      label: 'Over the context limit',
      predicate: `went over the context limit ${lastStep}`,
      detail: lastStep,
    };
  }
  if (stop && stop.reason !== 'answered') return { ...STOPS[stop.reason], detail: lastStep };
  if (stop?.grade) {
    const { passed, checks } = stop.grade;
    const detail = `${checks.filter((check) => check.passed).length} of ${plural(checks.length, 'check')} passed`;
    return passed
      ? { standing: 'succeeded', label: 'Answer correct', predicate: 'answered correctly', detail }
      : { standing: 'failed', label: 'Answer wrong', predicate: 'answered wrongly', detail };
  }
  const ended = { standing: 'succeeded', predicate: 'reached the end' } as const;
  if (whatIf)
    return (
      inconclusiveOutcome(session, original) ?? {
        ...ended,
        label: 'Would fit',
        detail: 'with all the exact text that the agent used later still within reach',
      }
    );
  if (stop) return { ...ended, label: 'Answered', detail: 'not graded' };
  if (isOtherAgentsRun(start)) {
    return { ...ended, label: 'As recorded', detail: 'not graded' };
  }
  return { standing: 'unfinished', label: 'Unfinished', predicate: 'has not finished', detail: lastStep };
}

/** A what-if repeats its original's answers, so it has not succeeded if the original stopped early or was wrong. */
function inconclusiveOutcome(
  { start: { origin }, stop, main }: Session,
  original?: Session,
): Outcome | undefined {
  const unknown = { standing: 'unfinished', label: 'Would fit' } as const;
  // One of our own runs (it has a policy) ends in a stop if it finished. Another program's need not.
  if (!stop && origin.type === 'replay' && origin.of.policy !== null) {
    const detail = `up to step ${main.steps.length}, where the original stopped`;
    return { ...unknown, predicate: `would fit ${detail}`, detail };
  }
  if (original?.stop?.grade?.passed !== false) return undefined;
  const detail = 'but only replays a wrong answer';
  return { ...unknown, predicate: `would fit ${detail}`, detail };
}
