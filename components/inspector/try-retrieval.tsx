import { useState, type ReactNode } from 'react';
import { READER_NAMES, type ReaderName } from '@/lib/core/retrieval/reader-names';
import type { Handle } from '@/lib/core/session/blocks';
import { costOf } from '@/lib/core/session/prices';
import { embeddingsSource, requireWholeAddresses } from '@/lib/state/agent-settings';
import { useDraft } from '@/lib/state/drafts';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import type { WorkDone } from '@/lib/state/session-store';
import { formatUsd, plural } from '@/lib/core/text/format';
import { CodeInput } from '../editor/code-input';
import { MeaningOffer } from '../model-files/meaning-offer';
import { Button, Field, Input, Select, Switch, TextButton } from '../ui/controls';
import { ErrorNotice, ProgressLine } from '../ui/feedback';
import { LinkedText, type TextLinks } from '../ui/linked-text';
import { Stack, Toolbar } from '../ui/pane';
import styles from './inspector.module.css';
import {
  continuationOf,
  exampleArguments,
  READER_FIELDS,
  type ReaderCall,
  type ReaderField,
} from './reader-fields';

interface TryRetrievalProps {
  /** `handles` are those that the tools may read, and `handle` is the one to open. */
  handles: Handle[];
  handle?: string;
  /** A call to start from. */
  initial?: ReaderCall;
  links: TextLinks;
}

/** Runs a retrieval tool as the model would, and shows what the reply would cost. The session does not change. */
export function TryRetrieval({ handles, handle, initial, links }: TryRetrievalProps): ReactNode {
  const place = JSON.stringify([handles.find(({ name }) => name === handle)?.content, initial]);
  const [reader = initial?.reader ?? 'grep_handle', setReader] = useDraft<ReaderName>('reader', place);
  const [args = reader === initial?.reader ? initial.args : exampleArguments(reader), setArgs] = useDraft<
    ReaderCall['args']
  >('retrieval', place, reader);
  const [{ value: reply, error, isPending }, start] = useAction<{ text: string; tokens: number }>();
  const [progress, setProgress] = useState<WorkDone>();
  const call = { reader, args };

  const run = (chosen: ReaderCall): void =>
    start(async () => {
      const embeddings = chosen.reader === 'search_handles' ? embeddingsSource() : undefined;
      setProgress(undefined);
      requireWholeAddresses({ embeddings });
      return callEngine(
        'tryRetrieval',
        handles,
        chosen.reader,
        { ...(chosen.reader !== 'list_handles' && { handle }), ...chosen.args },
        embeddings,
        embeddings && setProgress,
      );
    });
  function set(name: string, value: unknown): void {
    // A cursor is valid only for the arguments that produced it.
    setArgs({ ...args, cursor: undefined, [name]: value });
  }
  const fields = READER_FIELDS[reader].filter(({ name, isRare }) => !isRare || name in args);
  const code = fields.find(({ type }) => type === 'sql' || type === 'javascript');
  const more = reply && continuationOf(reply.text);

  return (
    <Stack>
      <Toolbar aria-label="Try a retrieval" onSubmit={() => run(call)}>
        <Field label="Tool" term="reader">
          <Select<ReaderName> value={reader} options={READER_NAMES} onChange={setReader} />
        </Field>
        {!code &&
          fields.map((field) => (
            <ArgumentField
              key={field.name}
              field={field}
              value={args[field.name]}
              onChange={(value) => set(field.name, value)}
            />
          ))}
        <Button type="submit" looks={['primary']} disabled={isPending}>
          {isPending ? 'Running…' : 'Run'}
        </Button>
        {isPending && <Button onClick={() => void callEngine('cancel', 'retrieval')}>Cancel</Button>}
      </Toolbar>
      {code && (
        <CodeInput
          key={reader}
          isShort
          label={code.label}
          language={code.type as 'sql' | 'javascript'}
          initialValue={String(args[code.name] ?? '')}
          onChange={(value) => set(code.name, value)}
          onSubmit={() => run(call)}
        />
      )}
      {reader === 'search_handles' && <MeaningOffer />}
      {isPending && progress && <ProgressLine progress={progress} />}
      <ErrorNotice error={error} />
      {reply ? (
        <div className={styles.reply} aria-label="Reply" role="group">
          <p className="muted">
            <strong>This reply is {plural(reply.tokens, 'token')}</strong>. Sending it to a model 1,000 times
            would cost {formatUsd(costOf({ input: reply.tokens * 1000, output: 0 }))} at the reference price,
            with no cache. {more && <TextButton onClick={() => run(more)}>Get more</TextButton>}
          </p>
          <LinkedText text={reply.text} links={links} />
        </div>
      ) : (
        <p className="muted">
          Search or read the stored result as the model would, and see how many tokens the reply takes.
          Nothing is added to a session.
        </p>
      )}
    </Stack>
  );
}

function ArgumentField({
  field,
  value,
  onChange,
}: {
  field: ReaderField;
  value: unknown;
  onChange(value: unknown): void;
}): ReactNode {
  const { label, type } = field;
  if (type === 'flag') return <Switch label={label} checked={!!value} onChange={onChange} />;
  return (
    <Field label={label} grow={type === 'text'}>
      <Input
        // A text field, so that the tool parses it as it would a model's. A number field would read "1,5" as 15.
        inputMode={type === 'number' ? 'numeric' : undefined}
        style={type === 'number' ? { width: 84 } : undefined}
        value={String(value ?? '')}
        onChange={(text) => onChange(text || undefined)}
      />
    </Field>
  );
}
