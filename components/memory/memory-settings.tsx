import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { Note, StoredTier } from '@/lib/agent/memory/memory';
import { plural } from '@/lib/core/text/format';
import { countLines } from '@/lib/core/text/strings';
import { useAction } from '@/lib/state/engine-calls';
import { addFiles, notesOf } from '@/lib/state/user-memory';
import { Card, Section } from '../settings/parts';
import { FileButton } from '../shell/file-button';
import { confirmFirst } from '../ui/confirm';
import { Button, IconButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { useWindowEvent } from '../ui/hooks';
import styles from './memory.module.css';
import { NoteEditor, TIERS } from './note-editor';

export function MemorySettings(): ReactNode {
  return (
    <Section
      title="Memory"
      intro="Notes and documents that outlast a session, kept in this browser. The agent uses them in your own tasks, if the policy has memory, and what it reads is sent to your model. Scenarios bring their own."
    >
      <TierCard tier="file" />
      <TierCard tier="knowledge" />
      <TierCard tier="shared" />
    </Section>
  );
}

function TierCard({ tier }: { tier: StoredTier }): ReactNode {
  const { title, noun, about } = TIERS[tier];
  const [editing, setEditing] = useState<{ name?: string }>();
  const [{ value: notes, error }, startListing] = useAction<Note[]>();
  const [changing, startChange] = useAction<string[] | void>();
  const refresh = useCallback(() => startListing(() => notesOf(tier).list()), [tier, startListing]);
  useEffect(refresh, [refresh]);
  // Another tab may have written meanwhile.
  useWindowEvent('focus', refresh);
  const change = (work: () => Promise<string[] | void>): void => startChange(() => work().finally(refresh));

  return (
    <div role="group" aria-label={title}>
      <Card>
        <div className={styles.heading}>
          <div>
            <h3>{title}</h3>
            <p className="muted">{about}</p>
          </div>
          <Button onClick={() => setEditing({})}>
            <Plus /> New {noun}
          </Button>
          <FileButton takes="files" onPick={(files) => change(() => addFiles(tier, files))}>
            Add files…
          </FileButton>
        </div>
        <ErrorNotice error={error ?? changing.error ?? changing.value?.join(' ')} />
        {!!notes?.length && (
          <ul className={styles.notes}>
            {notes.map((note) => (
              <NoteRow
                key={`${note.version} ${note.name}`}
                note={note}
                onEdit={() => setEditing(note)}
                onRemove={() => change(() => notesOf(tier).remove(note.name, note.version))}
              />
            ))}
          </ul>
        )}
        {editing && (
          <NoteEditor
            tier={tier}
            name={editing.name}
            onClose={() => {
              setEditing(undefined);
              refresh();
            }}
          />
        )}
      </Card>
    </div>
  );
}

function NoteRow({ note, onEdit, onRemove }: { note: Note; onEdit(): void; onRemove(): void }): ReactNode {
  const askToRemove = (): void =>
    confirmFirst({
      question: `Delete ${note.name}?`,
      consequence: 'Its text is erased from this browser, and cannot be brought back.',
      yes: 'Delete for good',
      onYes: onRemove,
    });
  return (
    <li>
      <code>{note.name}</code>
      <span className="muted">
        {plural(countLines(note.text), 'line')} · version {note.version}
      </span>
      <IconButton quiet label={`Edit ${note.name}`} onClick={onEdit}>
        <Pencil />
      </IconButton>
      <IconButton quiet label={`Delete ${note.name}`} onClick={askToRemove}>
        <Trash2 />
      </IconButton>
    </li>
  );
}
