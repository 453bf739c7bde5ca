import { useCallback, type ReactNode } from 'react';
import type { Proof } from '@/lib/analysis/spend/proof/proof';
import { measureCells } from '@/lib/analysis/spend/proof/wording';
import { addDays } from '@/lib/analysis/spend/view/periods';
import type { SpendView } from '@/lib/analysis/spend/view/view';
import { formatInteger } from '@/lib/core/text/format';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { SpendLocation } from '@/lib/state/spend-location';
import { addDropped, sourceNamed } from '@/lib/state/spend-sources';
import type { SpendScope } from '@/lib/state/spend-store';
import { FileButton } from '../shell/file-button';
import { Badge, Select } from '../ui/controls';
import { Explained } from '../ui/explained';
import { Empty, Pending } from '../ui/feedback';
import { Pane, Stack } from '../ui/pane';
import { Term } from '../ui/term';
import { withCode } from '../ui/with-code';
import { DayRange } from './filters';
import { Reading, SourceSelect, useSource } from './sources';
import styles from './spend.module.css';
import table from './table.module.css';
import type { Navigator } from './use-spend-location';

type Split = NonNullable<SpendLocation['split']>;

const SPLITS: [Split, string][] = [
  ['dates', 'two date ranges'],
  ['folders', 'two folders'],
  ['holdout', 'sessions without and with a policy'],
];

const TONES = { lower: 'pointer', higher: 'bad', unclear: undefined, 'too-little': 'warn' } as const;

interface ProofPaneProps extends Navigator {
  scope: SpendScope;
  view: SpendView;
  hasServer: boolean;
}

export function ProofPane({ location, adjust, scope, view, hasServer }: ProofPaneProps): ReactNode {
  const { split = 'dates', against } = location;
  const other = useSource(split === 'folders' ? against : undefined);
  const { middleDay } = view;
  const isChosen = location.beforeSince ?? location.beforeUntil ?? location.afterSince ?? location.afterUntil;
  const days: SpendLocation =
    isChosen || !middleDay ? location : { beforeUntil: addDays(middleDay, -1), afterSince: middleDay };
  const { beforeSince, beforeUntil, afterSince, afterUntil } = days;
  const ranges = { beforeSince, beforeUntil, afterSince, afterUntil };
  const [otherVersion, otherTitle] = [other?.version, other?.title];

  const { value: proof, error } = useLoaded(
    useCallback(async () => {
      if (split === 'holdout') return callEngine('holdoutProof', scope);
      if (split === 'dates') {
        const [before, after] = [
          { since: beforeSince, until: beforeUntil },
          { since: afterSince, until: afterUntil },
        ];
        return callEngine('datesProof', scope, before, after);
      }
      if (!against || !otherVersion || !otherTitle) return undefined;
      return callEngine('sourcesProof', scope, against, [sourceNamed(scope.from)!.title, otherTitle]);
    }, [scope, split, beforeSince, beforeUntil, afterSince, afterUntil, against, otherVersion, otherTitle]),
  );

  const title = (
    <>
      Compare{' '}
      <Select aria-label="Compare" value={split} options={SPLITS} onChange={(to) => adjust({ split: to })} />
    </>
  );
  return (
    <Pane name="Proof" title={title}>
      <Stack>
        {split === 'dates' && (
          <div className={styles.sides}>
            <fieldset>
              <legend>Before a change</legend>
              <DayRange
                days={[beforeSince, beforeUntil]}
                onChange={([beforeSince, beforeUntil]) => adjust({ ...ranges, beforeSince, beforeUntil })}
              />
            </fieldset>
            <fieldset>
              <legend>After it</legend>
              <DayRange
                days={[afterSince, afterUntil]}
                onChange={([afterSince, afterUntil]) => adjust({ ...ranges, afterSince, afterUntil })}
              />
            </fieldset>
          </div>
        )}
        {split === 'folders' && (
          <div className={styles.buttons}>
            Compare {sourceNamed(scope.from)!.title} with
            <SourceSelect
              aria-label="The other sessions"
              hasServer={hasServer}
              except={scope.from}
              value={other ? against : ''}
              onChange={(name) => adjust({ against: name })}
            >
              <option value="">Choose…</option>
            </SourceSelect>
            <FileButton takes="folder" onPick={(files) => adjust({ against: addDropped(files) })}>
              Choose the other folder
            </FileButton>
            {against && <Reading name={against} />}
          </div>
        )}
        {split === 'holdout' && (
          <p className="muted">
            <code>spillway wrap claude --holdout 0.2</code> <Term name="held-out">holds out</Term> one session
            in five at random, and runs it with no policy, so that the two groups differ only by the policy.
          </p>
        )}
        {proof && (
          <div role="status">
            <p className={styles.conclusion}>{withCode(proof.conclusion)}</p>
            {proof.caveat && <p className="muted">{withCode(proof.caveat)}</p>}
          </div>
        )}
      </Stack>
      {proof ? (
        <ProofTable proof={proof} />
      ) : split === 'folders' && !error ? (
        <Empty>Choose the sessions to compare with.</Empty>
      ) : (
        <Pending error={error}>Comparing…</Pending>
      )}
    </Pane>
  );
}

function ProofTable({ proof: { sides, measures } }: { proof: Proof }): ReactNode {
  const sizes = { sessions: 'Sessions', userTurns: 'User turns', toolCalls: 'Tool calls' };
  return (
    <table className={table.table}>
      <thead>
        <tr>
          <th>Measure</th>
          {sides.map(({ label }, index) => (
            <th key={index} data-number title={label}>
              {label}
            </th>
          ))}
          <th data-number>
            <Explained text="The true change very probably lies in this range. If the range includes zero, chance could explain the difference.">
              Change, with 95% confidence
            </Explained>
          </th>
          <th>Verdict</th>
        </tr>
      </thead>
      <tbody>
        {measures.map((measure) => {
          const [first, second, change, verdict] = measureCells(measure);
          return (
            <tr key={measure.id}>
              <th scope="row">{measure.label}</th>
              {[first, second, change].map((text, index) => (
                <td key={index} data-number>
                  {text || '–'}
                </td>
              ))}
              <td>
                <Badge tone={TONES[measure.verdict]}>{verdict}</Badge>
              </td>
            </tr>
          );
        })}
        {(Object.keys(sizes) as (keyof typeof sizes)[]).map((size) => (
          <tr key={size} className="muted">
            <th scope="row">{sizes[size]}</th>
            {sides.map((side, index) => (
              <td key={index} data-number>
                {formatInteger(side[size])}
              </td>
            ))}
            <td colSpan={2} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}
