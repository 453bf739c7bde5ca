import { RefreshCw, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FILTERS } from '@/lib/analysis/spend/view/query';
import type { SpendView } from '@/lib/analysis/spend/view/view';
import { NO_FILTERS, type SpendLocation } from '@/lib/state/spend-location';
import { addDropped, readSource, sourceNamed } from '@/lib/state/spend-sources';
import { FileButton } from '../shell/file-button';
import { Button, IconButton, Input } from '../ui/controls';
import { SourceSelect } from './sources';
import styles from './spend.module.css';
import type { Navigator } from './use-spend-location';
import { rangeName } from './wording';

interface FiltersProps extends Navigator {
  from: string;
  hasServer: boolean;
  names: SpendView['filterNames'];
}

export function Filters({ location, go, adjust, from, hasServer, names }: FiltersProps): ReactNode {
  const { since, until } = location;
  const labels = { ...names, cause: names.cause && `Sessions with a cost for: ${names.cause}` };
  const show = (source: string): void => go({ ...NO_FILTERS, from: source, against: undefined });
  const chip = (name: string, change: SpendLocation): ReactNode => (
    <Button key={name} title={name} aria-label={`Remove the filter ${name}`} onClick={() => go(change)}>
      <span>{name}</span> <X />
    </Button>
  );
  const chips = [
    (since ?? until) && chip(rangeName(since, until), { since: undefined, until: undefined }),
    ...FILTERS.map((name) => location[name] && chip(labels[name] ?? `One ${name}`, { [name]: undefined })),
  ].filter(Boolean);
  return (
    <>
      <div className={styles.buttons}>
        <SourceSelect aria-label="Sessions from" hasServer={hasServer} value={from} onChange={show} />
        {sourceNamed(from)?.source.type !== 'files' && (
          <IconButton label="Read again" onClick={() => readSource(from)}>
            <RefreshCw />
          </IconButton>
        )}
        <FileButton takes="folder" onPick={(files) => show(addDropped(files))}>
          Choose a folder
        </FileButton>
        <DayRange days={[since, until]} onChange={([since, until]) => adjust({ since, until })} />
      </div>
      {chips.length > 0 && <div className={styles.chips}>{chips}</div>}
    </>
  );
}

type Days = [since?: string, until?: string];

export function DayRange({ days, onChange }: { days: Days; onChange(days: Days): void }): ReactNode {
  const [since, until] = days;
  return (
    <span className={styles.days}>
      <DayField label="From" day={since} onChange={(day) => onChange([day, until])} />
      <DayField label="to" day={until} onChange={(day) => onChange([since, day])} />
    </span>
  );
}

function DayField(props: { label: string; day?: string; onChange(day?: string): void }): ReactNode {
  // While a year is being typed, the field holds 0002, 0020 and 0202 on the way.
  const [typed, setTyped] = useState<string>();
  function change(text: string): void {
    setTyped(text.startsWith('0') ? text : undefined);
    if (!text.startsWith('0')) props.onChange(text || undefined);
  }
  return (
    <label>
      {props.label}{' '}
      <Input
        type="date"
        max="9999-12-31"
        value={typed ?? props.day ?? ''}
        onChange={change}
        onBlur={() => setTyped(undefined)}
      />
    </label>
  );
}
