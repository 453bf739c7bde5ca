import { useRouter } from 'next/navigation';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Tile } from '@/lib/analysis/spend/view/parts';
import { keyId } from '@/lib/analysis/spend/view/query';
import type { SpendView } from '@/lib/analysis/spend/view/view';
import { messageOf } from '@/lib/core/text/errors';
import { plural } from '@/lib/core/text/format';
import { showDropError } from '@/lib/state/drop-store';
import { queryOf, TABS } from '@/lib/state/spend-location';
import { MACHINE, readSource } from '@/lib/state/spend-sources';
import { openFromSpend, useScope, useSpendStore, useSpendView } from '@/lib/state/spend-store';
import { TopBar } from '../shell/top-bar';
import { Button } from '../ui/controls';
import { Explained } from '../ui/explained';
import { Empty, Pending } from '../ui/feedback';
import { Link } from '../ui/link';
import { Pane, TabList } from '../ui/pane';
import { AdviceList } from './advice-list';
import { ExportMenu } from './export-menu';
import { Filters } from './filters';
import type { Open } from './open';
import { PolicyRanking } from './policy-ranking';
import { ProofPane } from './proof-pane';
import { RowsPane } from './rows-pane';
import { Reading } from './sources';
import styles from './spend.module.css';
import { TimeChart } from './time-chart';
import { Totals } from './totals';
import { PARTS_EXPLAINED, Treemap } from './treemap';
import type { Navigator } from './use-spend-location';

const TAB_NAMES = ['Causes', 'Policies', 'Proof'];

interface SpendingProps extends Navigator {
  from: string;
  version: string;
  hasServer: boolean;
}

/** The page, once its sessions have been read. */
export function Spending({ from, version, hasServer, ...navigator }: SpendingProps): ReactNode {
  const { location, go } = navigator;
  const router = useRouter();
  const scope = useScope(from, version, queryOf(location));
  const { value: view, error, isPending } = useSpendView(scope, location.by ?? 'session');
  const open: Open = (session, target) =>
    void openFromSpend(from, session, target).then(
      (url) => router.push(url),
      (fault: unknown) => showDropError(messageOf(fault)),
    );
  const hasSessions = !!view && view.listed > 0;

  function pickCause({ key, target }: Tile): void {
    if (view?.totals.sessions === 1 && target) open(target.session, target);
    else go({ cause: keyId(key), by: undefined, sort: undefined });
  }

  return (
    <>
      <TopBar place="Spend">{hasSessions && <ExportMenu scope={scope} />}</TopBar>
      <Tabs.Root
        asChild
        value={TAB_NAMES[TABS.indexOf(location.tab ?? 'causes')]}
        onValueChange={(name) => {
          const tab = TABS[TAB_NAMES.indexOf(name)];
          // Radix reports a click twice, which would take two presses of Back to undo.
          if (!window.location.search.includes(`tab=${tab}`)) go({ tab });
        }}
      >
        <main className={styles.page} aria-busy={isPending}>
          <div className={styles.strip}>
            <div className={styles.identity}>
              <h1>Where the money goes</h1>
              {view && (
                <p className="muted">
                  {plural(view.totals.sessions, 'session')} · {plural(view.totals.modelCalls, 'model call')} ·
                  at <Link href="/settings/">{view.priceBasis}</Link>, which may differ from your bill
                </p>
              )}
            </div>
            {view && <Totals totals={view.totals} />}
          </div>
          <div className={styles.controls}>
            <TabList label="Views" names={TAB_NAMES} />
            <Filters {...navigator} from={from} hasServer={hasServer} names={view?.filterNames ?? {}} />
          </div>
          <Reading name={from} />
          {view ? (
            <Caveats view={view} />
          ) : (
            <div className={styles.reading}>
              <Pending error={error}>Adding up…</Pending>
              {error && <Button onClick={() => readSource(from)}>Read again</Button>}
            </div>
          )}
          <Tabs.Content value="Causes" className={hasSessions ? styles.causes : undefined} tabIndex={-1}>
            {view && !hasSessions && <Nothing view={view} from={from} />}
            {hasSessions && (
              <>
                <Pane name="Cost over time" hint={`by ${view.chart.unit}`}>
                  <TimeChart
                    chart={view.chart}
                    onPick={({ since, until }) => go({ since, until, by: undefined })}
                  />
                </Pane>
                <Pane
                  name="What it paid for"
                  hint={<Explained text={PARTS_EXPLAINED}>a larger tile cost more</Explained>}
                >
                  <Treemap tiles={view.tiles} onPick={pickCause} />
                </Pane>
                <AdvicePane view={view} onOpen={open} />
                <RowsPane {...navigator} view={view} onOpen={open} />
              </>
            )}
          </Tabs.Content>
          <Tabs.Content value="Policies" tabIndex={-1}>
            {view && <PolicyRanking scope={scope} sessions={view.totals.sessions} onOpen={open} />}
          </Tabs.Content>
          <Tabs.Content value="Proof" tabIndex={-1}>
            {view && <ProofPane {...navigator} scope={scope} view={view} hasServer={hasServer} />}
          </Tabs.Content>
        </main>
      </Tabs.Root>
    </>
  );
}

const FIRST_ADVICE = 4;
const MOST_SKIPPED = 500;

function AdvicePane({ view: { advice, titles }, onOpen }: { view: SpendView; onOpen: Open }): ReactNode {
  const showsAll = useSpendStore((state) => state.showsAllAdvice);
  return (
    <Pane name="Advice" hint="largest saving first">
      <AdviceList
        advice={showsAll ? advice : advice.slice(0, FIRST_ADVICE)}
        titles={titles}
        onOpen={onOpen}
      />
      {advice.length > FIRST_ADVICE && (
        <p className={styles.note}>
          <Button onClick={() => useSpendStore.setState({ showsAllAdvice: !showsAll })}>
            {showsAll ? 'Show fewer' : `Show ${advice.length - FIRST_ADVICE} more`}
          </Button>
        </p>
      )}
    </Pane>
  );
}

function Caveats({ view: { gaps, skipped } }: { view: SpendView }): ReactNode {
  if (gaps.length + skipped.length === 0) return null;
  return (
    <div className={styles.caveats}>
      {gaps.length > 0 && (
        <details>
          <summary>Some usage or prices are incomplete, so part of this is estimated</summary>
          <ul>
            {gaps.map((gap) => (
              <li key={gap}>{gap}</li>
            ))}
          </ul>
        </details>
      )}
      {skipped.length > 0 && (
        <details>
          <summary>{plural(skipped.length, 'file')} skipped, wholly or in part</summary>
          <ul tabIndex={0} aria-label="Skipped files">
            {skipped.slice(0, MOST_SKIPPED).map(({ path, reason }, index) => (
              <li key={index}>
                {!reason.includes(path) && <code>{path}: </code>}
                {reason}
              </li>
            ))}
            {skipped.length > MOST_SKIPPED && (
              <li>
                And {plural(skipped.length - MOST_SKIPPED, 'other')}. <code>spillway spend --json</code> lists
                them all.
              </li>
            )}
          </ul>
        </details>
      )}
    </div>
  );
}

function Nothing({ view, from }: { view: SpendView; from: string }): ReactNode {
  if (view.allSessions > 0) return <Empty>No session matches these dates and filters.</Empty>;
  return (
    <Empty>
      {from === MACHINE
        ? 'There are no sessions in the agents’ usual folders, or in Spillway’s store.'
        : 'There are no agents’ sessions here.'}{' '}
      Drop a folder of transcripts on this page, or choose one above.
    </Empty>
  );
}
