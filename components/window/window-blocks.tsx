import { ChevronDown, ChevronRight } from 'lucide-react';
import { memo, useMemo, useState, type ReactNode } from 'react';
import type { StepFigures } from '@/lib/analysis/step-figures';
import { categoryOf, isModelOutput } from '@/lib/core/session/categories';
import { originalOf, tokensIn, type PlacedBlock } from '@/lib/core/session/thread';
import { callEngine } from '@/lib/state/engine-calls';
import { inspectStep } from '@/lib/state/open-panes';
import type { OpenSession } from '@/lib/state/open-session';
import { usePaneStep } from '@/lib/state/pane-steps';
import { select } from '@/lib/state/view-store';
import { formatPercent, formatTokens, plural } from '@/lib/core/text/format';
import { BAND_NAMES, bandBackground, bandHeight, BANDS, Swatch } from '../ui/bands';
import { Badge } from '../ui/controls';
import { CopyButton } from '../ui/copy-button';
import { Empty } from '../ui/feedback';
import { Row, RowList } from '../ui/rows';
import { BlockLabel } from '../workbench/block-label';
import { useIsShown } from '../workbench/concealed';
import { useSelectedBlock } from '../workbench/selected-block';
import { arrivalSpan, shortHandles, tokenCount } from '../workbench/wording';
import { foldWindow, type WindowRow } from './fold';
import styles from './window.module.css';

export function WindowBlocks({ open }: { open: OpenSession }): ReactNode {
  const step = usePaneStep('window');
  const selected = useSelectedBlock(open);
  const canCopy = useIsShown('actions');
  const [opened, setOpened] = useState<Record<number, boolean | undefined>>({});
  // A run that the user opens must not scroll away to make room for the window's end.
  const [toggledAt, setToggledAt] = useState<number>();
  const figures = open.figures[step - 1];
  const runKey = (run: PlacedBlock[]): number => originalOf(run[0]).block.id;

  const rows = useMemo(() => {
    const isOpen = (run: PlacedBlock[]): boolean =>
      opened[runKey(run)] ?? run.some((placed) => originalOf(placed) === selected);
    const blocks = foldWindow(open.thread.windowAt(step), step, isOpen);
    return (open.figures[step - 1]?.unaccounted ?? 0) > 0 ? [...blocks, 'unaccounted' as const] : blocks;
  }, [open, step, opened, selected]);
  if (!figures) return <Empty>No call to a model has been recorded.</Empty>;

  const isSelected = (row: WindowRow | 'unaccounted'): boolean =>
    row !== 'unaccounted' && 'placed' in row && originalOf(row.placed) === selected;
  const selectedIndex = rows.findIndex(isSelected);
  function renderRow(row: WindowRow | 'unaccounted'): ReactNode {
    if (row === 'unaccounted') {
      return (
        <Row
          lead={<Swatch band="unaccounted" />}
          figure={formatTokens(figures.unaccounted)}
          isFaded
          onClick={inspectStep}
        >
          {BAND_NAMES.unaccounted}
        </Row>
      );
    }
    if ('placed' in row)
      return (
        <BlockRow
          placed={row.placed}
          isNew={row.placed.from === step && step > 1}
          isSelected={isSelected(row)}
        />
      );
    const Chevron = row.isOpen ? ChevronDown : ChevronRight;
    return (
      <Row
        lead={<Chevron size={13} style={{ margin: -2 }} />}
        figure={formatTokens(tokensIn(row.run))}
        isExpanded={row.isOpen}
        onClick={() => {
          setOpened({ ...opened, [runKey(row.run)]: !row.isOpen });
          setToggledAt(step);
        }}
      >
        {describeRun(row.run)}
      </Row>
    );
  }
  return (
    <>
      <div className={styles.top}>
        <Meter figures={figures} budget={open.session.budget.tokens} />
        {canCopy && (
          <CopyButton
            title={
              figures.step.request
                ? 'Copy the request body exactly as it went to the provider'
                : figures.step.sent
                  ? 'Copy the request body that Spillway sent at this step'
                  : "Copy this step's request body, rebuilt in OpenAI's format. Spillway never sent it in this form."
            }
            text={async () => {
              const { text, exactText } = await callEngine('requestText', open.id, open.thread.id, step);
              return exactText ?? text;
            }}
          >
            Copy request
          </CopyButton>
        )}
      </div>
      <RowList
        label={`The window at step ${step}`}
        items={rows}
        focusIndex={selectedIndex >= 0 || toggledAt === step ? selectedIndex : rows.length - 1}
        renderRow={renderRow}
      />
    </>
  );
}

function describeRun(run: PlacedBlock[]): string {
  if (run[0].block.kind === 'tools') return plural(run.length, 'tool definition');
  const results = run.filter(({ block }) => block.kind === 'result').length;
  const turns = new Set(
    run.filter(({ block }) => isModelOutput(block)).map((placed) => originalOf(placed).from),
  ).size;
  const parts = [turns > 0 && plural(turns, 'turn'), results > 0 && plural(results, 'result')];
  return `${parts.filter(Boolean).join(' and ')} from ${arrivalSpan(run)}`;
}

function Meter({ figures, budget }: { figures: StepFigures; budget: number }): ReactNode {
  const whole = Math.max(budget, figures.size);
  return (
    <div
      className={styles.meter}
      role="img"
      aria-label={`${formatPercent(figures.size / budget)} of the context limit`}
    >
      {BANDS.map((band) => (
        <span
          key={band}
          title={BAND_NAMES[band]}
          style={{ width: `${(100 * bandHeight(figures, band)) / whole}%`, background: bandBackground(band) }}
        />
      ))}
    </div>
  );
}

const BlockRow = memo(function BlockRow({
  placed,
  isNew,
  isSelected,
}: {
  placed: PlacedBlock;
  isNew: boolean;
  isSelected: boolean;
}): ReactNode {
  const { block } = placed;
  const category = categoryOf(block);
  const role =
    (block.form === 'reference' ? 'pointer' : block.form) ?? (block.kind === 'call' ? 'call' : undefined);
  return (
    <Row
      lead={<Swatch band={category} />}
      title={`${BAND_NAMES[category]}: ${block.label}`}
      badge={
        <>
          {role && <Badge>{role}</Badge>}
          {isNew && !role && <Badge tone="pointer">new</Badge>}
        </>
      }
      figure={tokenCount(block)}
      isSelected={isSelected}
      onClick={() => select({ type: 'block', id: block.id })}
    >
      {block.form === 'pointer' && <code>{shortHandles(block.handles?.[0] ?? '')} </code>}
      <BlockLabel block={block} />
    </Row>
  );
});
