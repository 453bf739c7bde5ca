import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import {
  Virtualizer,
  type CustomContainerComponentProps,
  type CustomItemComponentProps,
  type VirtualizerHandle,
} from 'virtua';
import { formatInteger } from '@/lib/core/text/format';
import { countBefore } from '@/lib/core/text/sorted';
import { usePaneStep, usePaneSteps } from '@/lib/state/pane-steps';
import { useViewStore } from '@/lib/state/view-store';
import { Button } from '../ui/controls';
import styles from './conversation.module.css';
import { outerStep, type Entry } from './entries';
import { EntryRow } from './entry-row';
import { Folds } from './folded';
import { usePlaceKeeper, type Place } from './use-place';
import { useRowKeys } from './use-row-keys';

const TYPICAL_ROW = 90;
/** While the playhead is dragged or played fast, nobody can read, and the list waits for this long a rest. */
const REST_MS = 90;

const isFollowing = (): boolean => useViewStore.getState().isFollowing;

const Rows = createContext({ count: 0, selected: -1 });

/** The virtualizer turns the pointer off while it scrolls, which would lose a click in a list that moves by itself. */
const List = ({ style, ...props }: CustomContainerComponentProps): ReactNode => (
  <ul aria-label="Transcript" style={{ ...style, pointerEvents: undefined }} {...props} />
);

function Item({ index, ...props }: CustomItemComponentProps): ReactNode {
  const { count, selected } = use(Rows);
  return (
    <li
      aria-posinset={index + 1}
      aria-setsize={count}
      aria-current={index === selected || undefined}
      {...props}
    />
  );
}

/** The first row of a step: what was added to its window, or else its own line. */
const startOfStep = (entries: readonly Entry[], step: number): number =>
  Math.min(
    entries.length - 1,
    countBefore(entries, (entry) => outerStep(entry) < step),
  );

/** Draws only the rows that can be seen, and scrolls to the playhead or the selection when either changes. */
export function EntryList({ entries, selected }: { entries: Entry[]; selected: number }): ReactNode {
  const [list, scroller] = [useRef<VirtualizerHandle>(null), useRef<HTMLDivElement>(null)];
  const place = usePlaceKeeper(list, scroller, isFollowing);
  const [focused, keys] = useRowKeys(scroller, entries.length, (index) =>
    place.goTo({ index, align: 'nearest' }),
  );
  const [playheadIs, setPlayheadIs] = useState<'above' | 'below'>();
  const selection = useViewStore((state) => state.selection);

  function placeOfPlayhead(): Place {
    const { step, lastStep } = useViewStore.getState();
    if (step >= lastStep && isFollowing()) return 'end';
    const start = startOfStep(entries, step);
    const line = entries.findIndex((entry) => entry.type === 'step' && !entry.nested && entry.step === step);
    return step === 1 || line < start
      ? { index: start, align: 'start' }
      : { index: line, align: 'start', leadIn: start };
  }
  const showPlayhead = (): void => place.goTo(placeOfPlayhead());

  const showSelection = useEffectEvent((isFirst: boolean) => {
    if (selected < 0) return void ((isFirst || selection?.type === 'step') && showPlayhead());
    const row = scroller.current!.querySelector(`[aria-posinset="${selected + 1}"]`);
    // A row that the user has just pressed stays under their hand.
    if (row?.matches(':focus-within, :hover')) place.release();
    else {
      const leadIn = Math.min(selected - 1, startOfStep(entries, outerStep(entries[selected])));
      place.goTo({ index: selected, align: 'start', leadIn: Math.max(0, leadIn) });
    }
  });
  const isDrawn = useRef(false);
  useEffect(() => {
    showSelection(!isDrawn.current);
    isDrawn.current = true;
  }, [selection]);

  const followPlayhead = useEffectEvent(showPlayhead);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let movedAt = -Infinity;
    const stop = useViewStore.subscribe((now, before) => {
      if (now.selection !== before.selection && now.selection) {
        // A click on a row brings the playhead here, with no scroll to say so.
        setPlayheadIs(undefined);
        return clearTimeout(timer);
      }
      // A step that the agent adds is not a move of the user's.
      const isGrowth = now.isFollowing && before.isFollowing;
      if (isGrowth || (now.step === before.step && !now.isFollowing)) return;
      clearTimeout(timer);
      timer = setTimeout(followPlayhead, performance.now() - movedAt < REST_MS ? REST_MS : 0);
      movedAt = performance.now();
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, []);
  useEffect(() => place.restore(), [place, entries]);

  function onScrollEnd(): void {
    const { scrollOffset, viewportSize, findItemIndex } = list.current!;
    const [first, last] = [scrollOffset, scrollOffset + viewportSize].map(
      (offset) => entries[findItemIndex(offset)],
    );
    const step = usePaneSteps.getState().transcript;
    const isNear = !first || !last || useViewStore.getState().lastStep === 0;
    setPlayheadIs(
      isNear
        ? undefined
        : step < outerStep(first) - 1
          ? 'above'
          : step > outerStep(last) + 1
            ? 'below'
            : undefined,
    );
  }

  const outer = use(Folds);
  const folds = useMemo(
    () => ({
      ...outer,
      toggle(key: string) {
        place.release();
        outer.toggle(key);
        // Folding a long text from its foot must not leave the reader far below it.
        const index = Number(document.activeElement?.closest('[aria-posinset]')?.ariaPosInSet) - 1;
        const isAbove = index >= 0 && list.current!.getItemOffset(index) < list.current!.scrollOffset;
        if (isAbove && outer.unfolded.has(key)) place.goTo({ index, align: 'start' });
      },
    }),
    [outer, place, list],
  );
  const rows = useMemo(() => ({ count: entries.length, selected }), [entries, selected]);
  return (
    <div className={styles.frame}>
      <div ref={scroller} className={styles.scroller} {...place.listeners} {...keys}>
        <Folds value={folds}>
          <Rows value={rows}>
            <Virtualizer
              ref={list}
              data={entries}
              as={List}
              item={Item}
              itemSize={TYPICAL_ROW}
              keepMounted={focused === undefined ? undefined : [focused]}
              onScroll={place.onScroll}
              onScrollEnd={onScrollEnd}
              onResize={place.restore}
            >
              {(entry) => <EntryRow key={entry.key} entry={entry} />}
            </Virtualizer>
          </Rows>
        </Folds>
      </div>
      {playheadIs && <BackToPlayhead side={playheadIs} onClick={showPlayhead} />}
    </div>
  );
}

function BackToPlayhead({ side, onClick }: { side: 'above' | 'below'; onClick(): void }): ReactNode {
  return (
    <span className={styles.back}>
      <Button onClick={onClick}>
        {side === 'above' ? <ArrowUp /> : <ArrowDown />} Back to step{' '}
        {formatInteger(usePaneStep('transcript'))}
      </Button>
    </span>
  );
}
