import { MessageSquarePlus, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isOn, type AnnotationTarget, type PlacedAnnotation } from '@/lib/core/session/annotations';
import { oneLine } from '@/lib/core/text/strings';
import { deleteAnnotation, saveAnnotation, useAnnotations } from '@/lib/state/annotations';
import { useDraft } from '@/lib/state/drafts';
import { useAction } from '@/lib/state/engine-calls';
import { holdPlayhead } from '@/lib/state/view-store';
import { confirmFirst } from '../ui/confirm';
import { Button, IconButton, TextArea } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import styles from './annotations.module.css';

interface Props {
  target: AnnotationTarget;
  /** Two panes may show the same target, and each has its own editor. */
  pane: 'conversation' | 'inspector';
}

interface Draft {
  text: string;
  /** The annotation that is being edited. */
  replaces?: string;
}

/** The editor that the user has just opened. One that only scrolls back into view must not take the focus. */
let opened: string | undefined;

const keyOf = ({ target, pane }: Props): string =>
  `${pane} ${'block' in target ? `block ${target.block}` : `step ${target.step} ${target.thread}`}`;

const subjectOf = (target: AnnotationTarget): string =>
  'block' in target ? 'this block' : `step ${target.step}`;

function useEditor(props: Props): { draft?: Draft; setDraft(draft?: Draft): void; open(draft: Draft): void } {
  const key = keyOf(props);
  const session = useAnnotations((state) => state.id);
  const [draft, setDraft] = useDraft<Draft>('annotation', session, key);
  function open(first: Draft): void {
    opened = key;
    holdPlayhead();
    setDraft({ ...(draft ?? first) });
  }
  return { draft, setDraft, open };
}

const focusButton = (key: string): void =>
  document.querySelector<HTMLElement>(`[data-annotates="${CSS.escape(key)}"]`)?.focus();

/** Opens an editor in the `Annotations` that has the same props. */
export function AnnotateButton(props: Props): ReactNode {
  const { open } = useEditor(props);
  return (
    <IconButton
      quiet
      label={`Add a note to ${subjectOf(props.target)}`}
      data-annotates={keyOf(props)}
      onClick={() => open({ text: '' })}
    >
      <MessageSquarePlus size={14} />
    </IconButton>
  );
}

/** The notes on one step or block, and their editor. With neither, it draws nothing. */
export function Annotations(props: Props): ReactNode {
  const { target } = props;
  const annotations = useAnnotations(useShallow(({ placed }) => placed.filter((one) => isOn(one, target))));
  const { draft, open } = useEditor(props);
  const [{ error }, act] = useAction<void>();
  if (annotations.length === 0 && !draft) return null;

  const remove = ({ id, text }: PlacedAnnotation): void =>
    confirmFirst({
      question: 'Delete this note?',
      consequence: `“${oneLine(text, 120)}” cannot be brought back.`,
      yes: 'Delete',
      onYes: () => act(() => deleteAnnotation(id).then(() => focusButton(keyOf(props)))),
    });
  return (
    <div className={styles.notes}>
      {annotations
        .filter(({ id }) => id !== draft?.replaces)
        .map((annotation) => (
          <div
            key={annotation.id}
            className={styles.note}
            role="note"
            aria-label={`Note on ${subjectOf(target)}`}
          >
            <p>
              {annotation.text}
              {annotation.isAdrift && <small>What this note was about is no longer in the transcript.</small>}
            </p>
            <IconButton
              quiet
              label="Edit the note"
              disabled={!!draft}
              onClick={() => open({ text: annotation.text, replaces: annotation.id })}
            >
              <Pencil size={13} />
            </IconButton>
            <IconButton quiet label="Delete the note" onClick={() => remove(annotation)}>
              <Trash2 size={13} />
            </IconButton>
          </div>
        ))}
      <ErrorNotice error={error && `The note was not deleted. ${error}`} />
      {draft && <Editor key={keyOf(props)} {...props} draft={draft} />}
    </div>
  );
}

function Editor({ draft, ...props }: Props & { draft: Draft }): ReactNode {
  const key = keyOf(props);
  const { setDraft } = useEditor(props);
  const before = useAnnotations(({ saved }) => saved.find(({ id }) => id === draft.replaces)?.text ?? '');
  const [{ error, isPending }, act] = useAction<void>();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (opened !== key) return;
    opened = undefined;
    field.current?.focus();
    field.current?.setSelectionRange(draft.text.length, draft.text.length);
  }, [key, draft]);

  const text = draft.text.trim();
  function close(): void {
    setDraft(undefined);
    focusButton(key);
  }
  function save(): void {
    if (text && !isPending) act(() => saveAnnotation(props.target, text, draft.replaces).then(close));
  }
  function cancel(): void {
    if (!text || text === before) return close();
    confirmFirst({
      question: 'Discard what you typed?',
      consequence: 'It has not been saved.',
      yes: 'Discard',
      onYes: close,
    });
  }
  function onKeyDown(event: KeyboardEvent): void {
    // The list around a note has keys of its own.
    event.stopPropagation();
    if (event.nativeEvent.isComposing) return;
    const action =
      event.key === 'Escape' ? cancel : event.key === 'Enter' && (event.ctrlKey || event.metaKey) && save;
    if (!action) return;
    event.preventDefault();
    action();
  }
  return (
    <div className={styles.editor} onKeyDown={onKeyDown}>
      <TextArea
        ref={field}
        rows={3}
        aria-label={`Your note on ${subjectOf(props.target)}`}
        value={draft.text}
        readOnly={isPending}
        onChange={(typed) => setDraft({ ...draft, text: typed })}
      />
      <ErrorNotice error={error && `The note is not saved, and your text is still here. ${error}`} />
      <footer>
        <Button looks={['primary']} title="Ctrl+Enter" disabled={!text} onClick={save}>
          Save note
        </Button>
        <Button looks={['quiet']} onClick={cancel}>
          Cancel
        </Button>
        <small>A note goes with the exported session, and never to a model.</small>
      </footer>
    </div>
  );
}
