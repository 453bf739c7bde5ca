'use client';

import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './controls';
import { useWindowEvent } from './hooks';
import { keepFocusNear } from './keep-focus';
import { Modal } from './modal';
import { Toolbar } from './pane';

interface Confirmation {
  question: string;
  /** What would be lost. */
  consequence: string;
  /** The words on the button that goes ahead, and on the one that does not. */
  yes: string;
  no?: string;
  onYes(): void;
}

const useAsked = create<{ asked?: Confirmation; opener?: Element | null }>(() => ({}));
const dismiss = (): void => useAsked.setState({ asked: undefined });

/** Asks before an action that cannot be undone. */
export const confirmFirst = (asked: Confirmation): void =>
  useAsked.setState({ asked, opener: document.activeElement });

/** Every page has one, from the layout. */
export function ConfirmDialog(): ReactNode {
  const { asked, opener = null } = useAsked();
  // The question was about the page that the browser's Back button has left.
  useWindowEvent('popstate', dismiss);
  if (!asked) return null;
  const { question, consequence, yes, no = 'Keep', onYes } = asked;
  return (
    <Modal title={question} onClose={dismiss}>
      <p>{consequence}</p>
      <Toolbar>
        <Button onClick={dismiss}>{no}</Button>
        <Button
          looks={['warn']}
          onClick={() => {
            dismiss();
            keepFocusNear(opener);
            onYes();
          }}
        >
          {yes}
        </Button>
      </Toolbar>
    </Modal>
  );
}
