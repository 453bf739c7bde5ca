import type { Model } from '../../../agent/model';
import { DEFAULT_POLICY } from '../../../core/policy/preset-data';
import { checksPassed, splitChecks } from '../../../core/session/checks';
import type { EventOf, Grade } from '../../../core/session/events';
import { BUILT_IN_AGENT } from '../../../core/session/model-names';
import type { PriceTable } from '../../../core/session/prices';
import type { Session } from '../../../core/session/session';
import { totalsOf } from '../../../core/session/totals';
import { plural } from '../../../core/text/format';
import { formatRows } from '../terminal';
import { totalsRows } from '../totals-rows';

const BUILT_IN_CAVEAT =
  'These results show what a policy keeps within reach, not how well a language model would do.';

const NOT_ANSWERED = '✗ Not answered.';
const ASK_A_MODEL = ' To ask a language model, add --model. "spillway run --help" lists its options.';

export function runSummary(
  session: Session,
  model: Model,
  { reason, detail, grade }: EventOf<'stop'>,
  answer: string | null,
  prices?: PriceTable,
): string {
  const { title, policy, origin } = session.start;
  const about = [
    model.isConnected ? model.id : BUILT_IN_AGENT,
    `policy ${policy?.id ?? DEFAULT_POLICY}`,
    ...(origin.type === 'scenario' ? [`seed ${origin.seed}`] : []),
  ];
  return [
    `${title}\n${about.join(' · ')}`,
    answer ?? `Stopped: ${reason}.${detail && reason !== 'error' ? ` ${detail}` : ''}`,
    ...(reason === 'unanswered' ? [NOT_ANSWERED + (model.isConnected ? '' : ASK_A_MODEL)] : []),
    ...(grade ? [gradeText(grade)] : []),
    `Totals\n${formatRows(totalsRows(session, totalsOf(session, prices), prices))}`,
    ...(model.isConnected ? [] : [BUILT_IN_CAVEAT]),
  ].join('\n\n');
}

function gradeText(grade: Grade): string {
  const { shown, folded } = splitChecks(grade);
  const rows = shown.map(({ label, expected, passed }) =>
    passed ? `  ✓ ${label}` : `  ✗ ${label} (expected: ${expected})`,
  );
  const unshown = folded.filter(({ passed }) => !passed).length;
  return [
    `${grade.passed ? 'Passed' : 'Failed'}${folded.length > 0 ? `: ${checksPassed(grade)}` : ''}`,
    ...rows,
    ...(unshown > 0 ? [`  … and ${plural(unshown, 'more failure')}`] : []),
  ].join('\n');
}
