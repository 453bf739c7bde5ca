import { useCallback, useState, type ReactNode } from 'react';
import type { PlantedLine, PreviewMethod } from '@/lib/analysis/preview-comparison';
import type { Handle } from '@/lib/core/session/blocks';
import { useDraft } from '@/lib/state/drafts';
import { callEngine, useAction, useLoaded } from '@/lib/state/engine-calls';
import { formatInteger, plural } from '@/lib/core/text/format';
import { PayloadPager } from '../inspector/payload-pager';
import { Button, Field, Input, Switch, TextButton } from '../ui/controls';
import { Empty, ErrorNotice } from '../ui/feedback';
import { Modal } from '../ui/modal';
import { Stack, Toolbar } from '../ui/pane';
import styles from './lab.module.css';
import { PreviewCard } from './preview-card';

const LIMITS = { min: 60, max: 2000, step: 20, initial: 400 };

/** One payload as a pointer and as positional previews, under one token limit. Give it a key per payload. */
export function PreviewLab({ handle }: { handle: Handle }): ReactNode {
  const [maxTokens, setMaxTokens] = useState(LIMITS.initial);
  const [showsTokens, setShowsTokens] = useState(false);
  const [words = '', setWords] = useDraft('planted line');
  const [shownLine, setShownLine] = useState<number>();
  const [planting, plant] = useAction<{ handle: Handle; planted: PlantedLine } | undefined>();
  const copy = planting.value;
  const load = useCallback(
    async () => ({
      previews: await callEngine('previews', copy?.handle ?? handle, maxTokens, copy?.planted),
      planted: copy?.planted,
    }),
    [handle, copy, maxTokens],
  );
  const { value, error } = useLoaded(load);
  const links = {
    handle: handle.name,
    hasHandle: () => false,
    open: (_: string, line?: number) => setShownLine(line),
  };

  return (
    <Stack>
      <div className={styles.controls}>
        <Field label={`Size of each preview: up to ${plural(maxTokens, 'token')}`} term="token">
          <input
            type="range"
            min={LIMITS.min}
            max={LIMITS.max}
            step={LIMITS.step}
            value={maxTokens}
            onChange={(event) => setMaxTokens(event.target.valueAsNumber)}
          />
        </Field>
        <Switch label="Mark each token" checked={showsTokens} onChange={setShowsTokens} />
        <Toolbar aria-label="Plant a line" onSubmit={() => plant(() => callEngine('plant', handle, words))}>
          <Field label="Hide a line of your own at a random place" grow>
            <Input
              required
              pattern=".*\S.*"
              placeholder="the spare key is under the mat"
              value={words}
              onChange={setWords}
            />
          </Field>
          <Button type="submit" disabled={planting.isPending}>
            {planting.isPending ? 'Planting…' : 'Plant a line'}
          </Button>
        </Toolbar>
      </div>
      {copy && (
        <p>
          Planted at{' '}
          <TextButton onClick={() => setShownLine(copy.planted.line)}>
            line {formatInteger(copy.planted.line)}
          </TextButton>{' '}
          of a copy. The original is untouched.{' '}
          <TextButton onClick={() => plant(async () => undefined)}>Take it out</TextButton>
        </p>
      )}
      <ErrorNotice error={planting.error ?? error} />
      {!value && !error && <Empty>Digesting…</Empty>}
      {value && (
        <div className={styles.previews}>
          {(Object.keys(value.previews) as PreviewMethod[]).map((method) => (
            <PreviewCard
              key={method}
              method={method}
              preview={value.previews[method]}
              planted={value.planted}
              showsTokens={showsTokens}
              links={links}
            />
          ))}
        </div>
      )}
      {shownLine && (
        <Modal
          title={`Line ${formatInteger(shownLine)} of ${handle.title}`}
          isWide
          onClose={() => setShownLine(undefined)}
        >
          <PayloadPager label="Payload" payload={copy?.handle ?? handle} place={{ line: shownLine }} />
        </Modal>
      )}
    </Stack>
  );
}
