import { useState, type ReactNode } from 'react';
import { finePrintOf, limitsOf } from '@/lib/analysis/comparison/caveats';
import {
  changeOf,
  changeOnArrival,
  claimOf,
  describeChange,
  formatMonthly,
  type Change,
} from '@/lib/analysis/comparison/claim';
import { hasSucceeded, isWhatIf, titleOf, type Side } from '@/lib/analysis/comparison/sides';
import type { Story } from '@/lib/analysis/comparison/story';
import { obstacleOf, quoted } from '@/lib/analysis/comparison/verdict';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { orMore } from '@/lib/core/session/usage-gaps';
import { formatBytes, formatCompact, formatInteger, formatUsd } from '@/lib/core/text/format';
import { clip } from '@/lib/core/text/strings';
import type { LoadedLane } from '@/lib/state/compare-lanes';
import type { CompareView } from '@/lib/state/compare-location';
import { usePriceTable } from '@/lib/state/price-settings';
import { budgetNoteOf, OutcomeLabel } from '../compare/parts';
import { ReportButton } from '../compare/report-button';
import { MonthlyField } from './monthly-field';
import common from './present.module.css';
import styles from './result.module.css';
import type { Deck } from './use-deck';
import { describeTreatment } from './wording';

const LONGEST_TITLE = 70;
const LONG_CLAIM = 110;

interface ResultSlideProps {
  deck: Deck;
  lanes?: LoadedLane[];
  view: CompareView;
  changeView(changes: CompareView): void;
}

/** Says what was compared, for someone who has seen no other slide. */
function subjectOf({ sides, story }: Deck): string {
  const title = `“${clip(titleOf(sides), LONGEST_TITLE)}”`;
  const obstacle = obstacleOf(sides);
  if (obstacle) return `The costs of these sessions are not ranked, because ${obstacle}.`;
  const policies = 'policies (ways of choosing what text its model is sent)';
  const ours = sides.find(({ session }) => session.start.policy?.group === 'ours');
  if (sides.some(isWhatIf))
    return `We replayed an AI agent’s recorded session, ${title}, under other ${policies}.`;
  const clue = story?.keyLines.length === 1 ? ' with the clue in one line' : '';
  const hurdle = story ? `, in which a tool returns ${formatBytes(story.result.bytes)} of text${clue}` : '';
  const isRules = sides.every(({ session }) => session.start.model === BUILT_IN);
  return `${isRules ? 'A simulated' : 'An'} AI agent did one task, ${title}${hurdle}. We tried ${sides.length} ${policies}${ours ? `, among them ours, ${quoted(ours)}` : ''}.`;
}

export function ResultSlide({ deck, lanes, view, changeView }: ResultSlideProps): ReactNode {
  const { sides } = deck;
  const prices = usePriceTable();
  const canScale = sides.some((side) => changeOf(side, sides));
  // Only a link can give a number of runs. Its field stays while it is being edited.
  const [hasVolume] = useState(view.volume !== undefined);
  const limits = limitsOf(sides);
  const claim = claimOf(sides);
  // A what-if's cost comes from its whole session, which one result does not explain.
  const story = sides.some(isWhatIf) ? undefined : deck.story;
  return (
    <div className={`${common.sheet} ${styles.sheet}`}>
      <p className={styles.subject}>{subjectOf(deck)}</p>
      <h1 data-long={claim.length > LONG_CLAIM || undefined}>{claim}</h1>
      <div className={styles.rows} data-explained={!!story || undefined}>
        {sides.map((side) => (
          <Row key={side.name} side={side} sides={sides} view={view} story={story} />
        ))}
      </div>
      {canScale && (
        <MonthlyField
          label="Your monthly spend on agents, in dollars"
          hint="We scale it as if all your sessions were like this one."
          value={view.spend}
          onChange={(spend) => changeView({ spend })}
        />
      )}
      {hasVolume && (
        <MonthlyField
          label="Runs a month"
          value={view.volume}
          onChange={(volume) => changeView({ volume })}
        />
      )}
      {limits.length > 0 && (
        <section className={styles.limits} aria-label="The limits of this result">
          <h2>The limits of this result</h2>
          <ul>
            {limits.map((limit) => (
              <li key={limit}>{limit}</li>
            ))}
          </ul>
        </section>
      )}
      <div className={styles.closing}>
        <p className={common.small}>
          {budgetNoteOf(sides)} {finePrintOf(sides, prices).join(' ')}
        </p>
        <ReportButton lanes={lanes}>Keep a report…</ReportButton>
      </div>
    </div>
  );
}

interface RowProps {
  side: Side;
  sides: readonly Side[];
  view: CompareView;
}

function Row({ side, sides, view, story }: RowProps & { story?: Story }): ReactNode {
  const { name, outcome } = side;
  return (
    <section aria-label={name}>
      <header>
        <h2>{name}</h2>
        <OutcomeLabel outcome={outcome} />
      </header>
      {story && <p>{describeTreatment(story, sides.indexOf(side))}</p>}
      {hasSucceeded(side) ? (
        <Cost side={side} sides={sides} view={view} />
      ) : (
        <p className={styles.unpriced}>Not priced, because it {outcome.predicate}.</p>
      )}
    </section>
  );
}

function basisOf({ totals: { basis, usesReferencePrice } }: Side): string {
  if (basis === 'estimated') return 'estimated';
  return usesReferencePrice ? 'for the run, at a typical model’s prices' : 'for the run';
}

function Cost({ side, sides, view: { spend, volume } }: RowProps): ReactNode {
  const { cost, totals } = side;
  const dearest = Math.max(...sides.filter(hasSucceeded).map((each) => each.cost[1]));
  if (dearest === 0) return <p>It cost nothing, and sent {formatCompact(totals.inputTokens)} tokens.</p>;
  const change = changeOf(side, sides);
  const amounts = [...new Set(cost.map((usd) => formatUsd(usd)))].join(' to ');
  return (
    <div className={styles.cost}>
      <span style={{ width: `${(100 * cost[1]) / dearest}%` }} />
      <p>
        <strong>{orMore(amounts, totals)}</strong> {basisOf(side)}
        {change && `, ${describeChange(change)}`}
        {change && spend !== undefined && <Monthly side={side} change={change} spend={spend} />}
        {volume !== undefined && (
          <em>
            {formatMonthly(cost[1] * volume)} a month, for {formatInteger(volume)} runs like this one
          </em>
        )}
      </p>
    </div>
  );
}

function Monthly({ side, change, spend }: { side: Side; change: Change; spend: number }): ReactNode {
  const scaled = (each: Change): string => describeChange(each, (share) => formatMonthly(share * spend));
  const onArrival = changeOnArrival(side);
  return (
    <>
      <em>Each month: {scaled(change)}</em>
      {onArrival && <small>With the newest Claude models or a subscription: {scaled(onArrival)}</small>}
    </>
  );
}
