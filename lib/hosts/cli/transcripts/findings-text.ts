import { casesIn, type Finding } from '../../../analysis/findings/finding';
import { formatCompact, plural } from '../../../core/text/format';

const FINDINGS_SHOWN = 8;
const EVIDENCE_SHOWN = 3;

/** The costliest findings, as text. `transcript` is the arguments that name the run in a suggested command. */
export function findingsText(findings: Finding[], hasThreads: boolean, transcript: string): string {
  if (findings.length === 0) return 'Findings\n  None.';
  const lines = findings
    .slice(0, FINDINGS_SHOWN)
    .flatMap((finding) => linesOf(finding, hasThreads, transcript));
  const more = findings.length - FINDINGS_SHOWN;
  if (more > 0) lines.push(`--json has ${plural(more, 'cheaper finding')} too.`);
  return ['Findings, costliest first', ...lines].join('\n  ');
}

function linesOf(
  { kind, thread, message, evidence, tokens, count, remedy }: Finding,
  hasThreads: boolean,
  transcript: string,
): string[] {
  const shown = evidence.slice(0, EVIDENCE_SHOWN);
  const others = count - casesIn(shown);
  return [
    [kind, tokens > 0 && `${formatCompact(tokens)} tokens`, hasThreads && `thread ${thread}`]
      .filter(Boolean)
      .join(' · '),
    `  ${message}`,
    ...shown.map(({ step, lastStep, text }) => `    ${lastStep ? '' : `Step ${step}: `}${text}`),
    ...(others > 0 ? [`    And ${others} more.`] : []),
    ...(remedy ? [`  Try: spillway replay ${transcript} --policy ${remedy.policy}`] : []),
  ];
}
