import { useState, type ReactNode } from 'react';
import { changeInCost, RANKED_PRESETS, rankingVerdict } from '@/lib/analysis/what-if/ranking';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import { formatInteger, plural } from '@/lib/core/text/format';
import { GLOSSARY } from '@/lib/core/text/glossary';
import { shortestChoice, useSavedPolicies } from '@/lib/state/policy-library';
import {
  cancelRanking,
  rankPolicies,
  useSpendStore,
  type RankedPolicies,
  type SpendScope,
} from '@/lib/state/spend-store';
import { AllPolicies } from '../policy/all-policies';
import { Button, Switch } from '../ui/controls';
import { Explained } from '../ui/explained';
import { ErrorNotice, Notice, ProgressLine } from '../ui/feedback';
import { Pane, Stack } from '../ui/pane';
import { Term } from '../ui/term';
import { AdviceList } from './advice-list';
import styles from './spend.module.css';
import type { Open } from './open';
import table from './table.module.css';
import { dollars } from './wording';

const FAILURES_SHOWN = 3;

interface PolicyRankingProps {
  scope: SpendScope;
  sessions: number;
  onOpen: Open;
}

export function PolicyRanking({ scope, sessions, onOpen }: PolicyRankingProps): ReactNode {
  const saved = useSavedPolicies((state) => state.policies);
  const ids = useSpendStore((state) => state.policies) ?? RANKED_PRESETS;
  const ranking = useSpendStore((state) => state.ranking);
  const [showsAll, setShowsAll] = useState(false);
  const all = [...PRESET_DATA, ...saved];
  const isListed = ({ id }: { id: string }): boolean => RANKED_PRESETS.includes(id) || ids.includes(id);
  const chosen = all.filter(({ id }) => ids.includes(id));
  const choose = (id: string, isOn: boolean): void =>
    useSpendStore.setState({ policies: isOn ? [...ids, id] : ids.filter((other) => other !== id) });
  const own = ranking?.scope === JSON.stringify(scope) ? ranking : undefined;

  return (
    <Pane name="Policies" title="The best policy" hint="estimated">
      <Stack>
        <p className="muted">
          A policy is a set of rules for what stays in the model’s <Term name="window">context window</Term>.
          Spillway replays each session under each policy, costliest first, and calls no model. If you cancel,
          you get the result so far.
        </p>
        <div className={styles.policies}>
          {all.filter(isListed).map(({ id, name }) => (
            <Switch key={id} label={name} checked={ids.includes(id)} onChange={(isOn) => choose(id, isOn)} />
          ))}
          <Button onClick={() => setShowsAll(true)}>More policies…</Button>
          {showsAll && (
            <AllPolicies
              chosen={ids}
              onChoose={(id) => choose(id, !ids.includes(id))}
              onClose={() => setShowsAll(false)}
            />
          )}
        </div>
        <div className={styles.buttons}>
          {ranking?.progress === undefined ? (
            <Button
              looks={['primary']}
              disabled={sessions === 0 || chosen.length === 0}
              onClick={() => rankPolicies(scope, chosen.map(shortestChoice))}
            >
              Try them on {plural(sessions, 'session')}
            </Button>
          ) : (
            <>
              <Button onClick={cancelRanking}>Cancel</Button>
              <ProgressLine progress={{ label: 'Replaying', share: ranking.progress }} />
            </>
          )}
        </div>
        <ErrorNotice error={own?.error} />
        {own?.result && <Verdict {...own.result} />}
      </Stack>
      {own?.result && own.result.outcomes.length > 0 && <Outcomes {...own.result} />}
      {own?.result && own.result.advice.length > 0 && (
        <AdviceList advice={own.result.advice} titles={own.result.titles} onOpen={onOpen} />
      )}
    </Pane>
  );
}

function Verdict({ outcomes, failed, isCancelled }: RankedPolicies): ReactNode {
  const [best] = outcomes;
  return (
    <>
      {failed.length > 0 && (
        <Notice>
          {plural(failed.length, 'session')} could not be replayed.
          {failed.slice(0, FAILURES_SHOWN).map(({ path, reason }) => (
            <p key={path}>
              <code>{path}</code>: {reason}
            </p>
          ))}
        </Notice>
      )}
      <div role="status">
        {best && <p className={styles.conclusion}>{rankingVerdict(outcomes)}</p>}
        <p className="muted">
          {isCancelled && 'Cancelled. '}
          {best &&
            `This covers ${plural(best.sessions, 'session')}. Each percentage is the change from ${dollars(best.recordedCostUsd)}, which is the cost with no new policy, estimated in the same way. ` +
              'A lost string is a path, id or other text that the agent used later, and that the policy had put out of its reach.'}
        </p>
      </div>
    </>
  );
}

function Outcomes({ outcomes }: RankedPolicies): ReactNode {
  const headings = {
    'Cautious cost': GLOSSARY.cautious[1],
    'Hopeful cost': GLOSSARY.cautious[1],
    'With spillway wrap':
      'The cautious cost with only those rules that the command “spillway wrap” can apply to your agent.',
    'Strings lost': GLOSSARY['exact-string'][1],
    'Sessions overflowing': GLOSSARY.overflow[1],
  };
  return (
    <table className={table.table}>
      <thead>
        <tr>
          <th>Policy, best first</th>
          {Object.entries(headings).map(([heading, meaning]) => (
            <th key={heading} data-number>
              <Explained text={meaning}>{heading}</Explained>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {outcomes.map((outcome) => (
          <tr key={outcome.policy}>
            <th scope="row">{outcome.name}</th>
            {[outcome.costUsd, outcome.hopefulCostUsd, outcome.wrapCostUsd].map((usd, index) => (
              <td key={index} data-number>
                {dollars(usd)} <small>{changeInCost(outcome, usd)}</small>
              </td>
            ))}
            <td data-number>{formatInteger(outcome.lost)}</td>
            <td data-number>{formatInteger(outcome.overflows)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
