import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isImitation, type Side } from '@/lib/analysis/comparison/sides';
import type { Story, Treatment } from '@/lib/analysis/comparison/story';
import { formatBytes, formatCompact, formatInteger, plural } from '@/lib/core/text/format';
import { budgetNoteOf, OutcomeLabel } from '../compare/parts';
import common from './present.module.css';
import styles from './story.module.css';
import { theKeyLines } from './wording';

const size = (tokens: number): string => `${formatCompact(tokens)} tokens`;

function sentOf({ form, tokens }: Treatment): string {
  return {
    whole: `All of it, ${size(tokens)}`,
    overflow: 'Nothing: the request is too large to send',
    preview: `A piece of it, ${size(tokens)}`,
    pointer: `A note about it, ${size(tokens)}`,
  }[form];
}

function Answer({ isGood, children }: { isGood: boolean; children: ReactNode }): ReactNode {
  const Icon = isGood ? Check : X;
  return (
    <span className={styles.yesNo} data-good={isGood}>
      <Icon aria-hidden />
      {children}
    </span>
  );
}

function restOf({ form, tokensRead }: Treatment): ReactNode {
  if (form === 'whole') return 'There is no rest';
  if (tokensRead === undefined)
    return <Answer isGood={false}>{form === 'overflow' ? 'No, the run stops' : 'No, it is lost'}</Answer>;
  return <Answer isGood>Yes, it is stored</Answer>;
}

/** Asks what a sceptic would, and says what the run shows. */
function headlineOf({ treatments, lead, keyLines, result }: Story, sides: readonly Side[]): string[] {
  const product = treatments.find(
    ({ side }) => side !== lead.side && isImitation(sides[side].session.start.policy),
  );
  if (!product) return [`What each policy does with the same ${formatBytes(result.bytes)}`];
  const question = `Doesn’t ${sides[product.side].session.start.policy?.name} do this already?`;
  if (product.tokensRead === undefined) return [question, 'Our imitation of it does not store this result.'];
  const lacks = `the piece that it shows lacks ${theKeyLines(keyLines.length)}`;
  return product.keyLinesShown < lead.keyLinesShown
    ? [
        question,
        `In part. Our imitation of it also stores the result, but ${lacks}, so the agent has to search.`,
      ]
    : [
        question,
        'On this task, yes. Our imitation of it also stores the result, and lets the agent read it back.',
      ];
}

export function RivalsSlide({ story, sides }: { story: Story; sides: readonly Side[] }): ReactNode {
  const { treatments, keyLines, result } = story;
  const [headline, reply] = headlineOf(story, sides);
  const shown = ({ keyLinesShown: count }: Treatment): ReactNode => (
    <Answer isGood={count === keyLines.length}>
      {count === keyLines.length ? 'Yes' : count === 0 ? 'No' : `Only ${formatInteger(count)}`}
    </Answer>
  );
  const rows: ([string, (treatment: Treatment, side: Side) => ReactNode] | false)[] = [
    [`What the model gets of the ${formatBytes(result.bytes)}`, sentOf],
    keyLines.length > 0 && [`Does that show ${theKeyLines(keyLines.length)}?`, shown],
    ['Can the agent read the rest?', restOf],
    [
      'Text sent to the model in the whole run',
      (_, { totals }) => `${size(totals.inputTokens)} in ${plural(totals.steps, 'call')}`,
    ],
    ['How the run ends', (_, { outcome }) => <OutcomeLabel outcome={outcome} />],
  ];
  return (
    <div className={common.sheet}>
      <h1>{headline}</h1>
      {reply && <p className={common.lead}>{reply}</p>}
      <div className={styles.rivals} role="group" aria-label="The policies side by side" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              {treatments.map(({ side }) => (
                <th key={side} scope="col">
                  {sides[side].name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows
              .filter((row) => row !== false)
              .map(([label, cell]) => (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  {treatments.map((treatment) => (
                    <td key={treatment.side}>{cell(treatment, sides[treatment.side])}</td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
      <p className={common.small}>{budgetNoteOf(sides)}</p>
    </div>
  );
}
