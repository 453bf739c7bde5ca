import type { Advice } from '../../../analysis/spend/advice/advice';
import type { Proof } from '../../../analysis/spend/proof/proof';
import { measureCells } from '../../../analysis/spend/proof/wording';
import { MAIN_THREAD } from '../../../core/session/defaults';
import { formatInteger, formatUsd, plural } from '../../../core/text/format';
import { formatTable } from '../table';
import { endOf, shortPath, wrapped } from './text';

const ADVICE_SHOWN = 5;
const LABEL_LENGTH = 26;
const INDENT = '   ';

function pieceText({ message, action, assumes, savingUsd, evidence: [first] }: Advice, at: number): string {
  const thread = first?.thread === MAIN_THREAD ? '' : `, thread ${first?.thread}`;
  return [
    `${at + 1}.${wrapped(`Save about ${formatUsd(savingUsd)}. ${message}`, INDENT).slice(2)}`,
    wrapped(`Do: ${action}`, INDENT),
    wrapped(assumes, INDENT),
    ...(first ? [`${INDENT}See: ${shortPath(first.session)}${thread}, step ${first.step}`] : []),
  ].join('\n');
}

export function adviceText(advice: readonly Advice[], hasRanking: boolean): string {
  const more = advice.length - ADVICE_SHOWN;
  const hints = [
    ...(more > 0 ? [`Add --json to see ${plural(more, 'smaller saving')}.`] : []),
    ...(hasRanking ? [] : ['Add --policy to estimate what “spillway wrap” would save under each policy.']),
  ];
  const heading = advice.length > 0 ? 'What to change (the savings overlap)' : 'No change stands out.';
  return [heading, ...advice.slice(0, ADVICE_SHOWN).map(pieceText), wrapped(hints.join(' '))]
    .filter(Boolean)
    .join('\n\n');
}

export function proofText({ sides, measures, conclusion, caveat = '' }: Proof): string {
  const size = (label: string, figure: 'sessions' | 'userTurns' | 'toolCalls'): string[] => [
    label,
    ...sides.map((side) => formatInteger(side[figure])),
    ' ',
    ' ',
  ];
  const rows = [
    size('Sessions', 'sessions'),
    size('User turns', 'userTurns'),
    size('Tool calls', 'toolCalls'),
    ...measures.map((measure) => [measure.label, ...measureCells(measure)]),
  ];
  const headings = [
    'Comparison',
    ...sides.map(({ label }) => endOf(shortPath(label), LABEL_LENGTH)),
    'Change (95%)',
    '',
  ];
  const columns = headings.map((heading, at) => ({
    heading,
    cell: (row: string[]) => row[at],
    isFigure: at > 0 && at < headings.length - 1,
  }));
  return `${formatTable(columns, rows)}\n${wrapped(`${conclusion} ${caveat}`)}`;
}
