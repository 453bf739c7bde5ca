import { useEffect, type ReactNode } from 'react';
import {
  cancelReading,
  MACHINE,
  readSource,
  sourceNamed,
  useSpendSources,
  type Source,
} from '@/lib/state/spend-sources';
import { Button, Select, type ControlProps } from '../ui/controls';
import { ErrorNotice, ProgressLine } from '../ui/feedback';
import styles from './spend.module.css';

/** A source of sessions, which is read if it has not been. */
export function useSource(name?: string): Source | undefined {
  useEffect(() => {
    const known = name && sourceNamed(name);
    if (known && !known.version && !known.error) readSource(name);
  }, [name]);
  return useSpendSources(({ sources }) => (name && Object.hasOwn(sources, name) ? sources[name] : undefined));
}

/** How far the reading of a source has come, or why it stopped. */
export function Reading({ name }: { name: string }): ReactNode {
  const { title, progress, error } = useSource(name) ?? {};
  if (progress === undefined && !error) return null;
  return (
    <div className={styles.reading}>
      {progress === undefined ? (
        <>
          <ErrorNotice error={error} />
          <Button onClick={() => readSource(name)}>Try again</Button>
        </>
      ) : (
        <>
          <ProgressLine progress={{ label: `Reading: ${title}`, share: progress }} />
          <Button onClick={() => cancelReading(name)}>Cancel</Button>
        </>
      )}
    </div>
  );
}

export function SourceSelect({
  hasServer,
  except,
  ...props
}: ControlProps<'select'> & { hasServer: boolean; except?: string }): ReactNode {
  const sources = useSpendSources((state) => state.sources);
  const options = Object.entries(sources)
    .filter(([name]) => name !== except && (hasServer || name !== MACHINE))
    .map(([name, source]): [string, string] => [name, source!.title]);
  return <Select {...props} options={options} />;
}
