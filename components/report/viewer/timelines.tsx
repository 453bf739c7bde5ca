import { Keyboard } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Caption } from '../../timeline/caption';
import { SizedChart } from '../../timeline/chart';
import { chartDataOf } from '../../timeline/chart-data';
import { flagRowsOf } from '../../timeline/flag-rows';
import { FLAG_ROW_HEIGHT, LANE_HEIGHT, lanesThatFit, TRACK_HEIGHT } from '../../timeline/frame';
import { Legend, ReplayControls, ThreadPicker } from '../../timeline/controls';
import timeline from '../../timeline/timeline.module.css';
import { IconButton } from '../../ui/controls';
import { useSize, useWindowEvent } from '../../ui/hooks';
import { Modal } from '../../ui/modal';
import { Facts } from '../../ui/pane';
import { KEY_HELP, useShortcuts } from '../../workbench/use-shortcuts';
import styles from './report.module.css';
import type { Shown } from './shown';

/** The width in pixels that fits between the margins of both A4 and Letter paper. */
const PRINTED_WIDTH = 700;
const HEIGHT_ALONE = 300;
const HEIGHT_STACKED = 230;
/** A report has no search and no inspector. */
const KEYS = KEY_HELP.filter(([keys]) => !['/', 'Enter', 'Esc'].includes(keys));

interface TimelinesProps {
  shown: Shown[];
  longest: Shown;
  isNamed: boolean;
}

/** The workbench's own chart for each session, on one scale and under one playhead. */
export function Timelines({ shown, longest, isNamed }: TimelinesProps): ReactNode {
  const [size, observe] = useSize();
  const [showsKeys, setShowsKeys] = useState(false);
  useShortcuts(longest.open, { search: () => undefined, showKeys: () => setShowsKeys(true) });
  const width = useIsPrinting() ? PRINTED_WIDTH : size?.width;
  const isOne = shown.length === 1;

  const charts = useMemo(() => {
    const data = shown.map(({ open }) => chartDataOf(open, lanesThatFit(Infinity)));
    const ceiling = Math.max(...data.map((each) => each.ceiling));
    return shown.map(({ open, reported, flags }, index) => ({
      open,
      flags,
      fixed: { ceiling, trigger: reported.trigger },
      // Lanes add to the height, so that a token is as tall in one chart as in the next.
      height:
        (isOne ? HEIGHT_ALONE : HEIGHT_STACKED) +
        Math.max(0.5, data[index].lanes.length) * LANE_HEIGHT +
        data[index].tracks.length * TRACK_HEIGHT +
        flagRowsOf(flags.filter(({ thread }) => thread === open.thread.id)).length * FLAG_ROW_HEIGHT,
    }));
  }, [shown, isOne]);
  const [fullest] = shown.toSorted((a, b) => b.open.session.threads.size - a.open.session.threads.size);
  const hasThreads = fullest.open.session.threads.size > 1;

  return (
    <section ref={observe} className={`${styles.card} ${styles.timelines}`} aria-label="Timeline">
      <Caption open={longest.open} />
      <div className={timeline.controls}>
        <div className={styles.onScreen}>
          <ReplayControls />
          {hasThreads && <ThreadPicker open={fullest.open} />}
          <IconButton label="Keys" onClick={() => setShowsKeys(true)}>
            <Keyboard />
          </IconButton>
        </div>
        {!isNamed && <Legend open={longest.open} flags={longest.flags} />}
      </div>
      {charts.map(({ open, flags, fixed, height }) => (
        <div key={open.id} role="group" aria-label={open.id} className={styles.chart}>
          {isNamed && (
            <header>
              <h2>{open.id}</h2>
              <Legend open={open} flags={flags} />
            </header>
          )}
          <div className={timeline.chart} style={{ height }}>
            {!!width && (
              <SizedChart
                open={open}
                flags={flags}
                size={{ width, height }}
                steps={longest.open.figures.length}
                fixed={fixed}
              />
            )}
          </div>
        </div>
      ))}
      {showsKeys && (
        <Modal title="Keys" onClose={() => setShowsKeys(false)}>
          <Facts facts={KEYS} />
        </Modal>
      )}
    </section>
  );
}

/** Printing fires no resize event and does not wait for React, so the chart is redrawn at once on `beforeprint`. */
function useIsPrinting(): boolean {
  const [isPrinting, setPrinting] = useState(false);
  useWindowEvent('beforeprint', () => flushSync(() => setPrinting(true)));
  useWindowEvent('afterprint', () => setPrinting(false));
  return isPrinting;
}
