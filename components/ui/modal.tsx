import { X } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Button, IconButton } from './controls';
import styles from './modal.module.css';

interface ModalProps {
  title: string;
  /** Large, and of a fixed height, for an editor. */
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Modal({ title, isWide, onClose, children }: ModalProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const element = dialog.current!;
    const opener = document.activeElement as HTMLElement | null;
    element.showModal();
    // The browser gives the focus back when a dialog is closed, but not when it is taken off the page.
    return () => {
      if (!element.isConnected && document.activeElement === document.body) opener?.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className={styles.modal}
      data-wide={isWide || undefined}
      aria-label={title}
      // In React, this event bubbles up from a dialog within this one.
      onClose={({ target }) => target === dialog.current && onClose()}
      onClick={(event) => event.target === dialog.current && dialog.current.close()}
    >
      <div className={styles.heading}>
        <h2>{title}</h2>
        <IconButton label="Close" quiet onClick={() => dialog.current?.close()}>
          <X />
        </IconButton>
      </div>
      <div className={styles.content}>{children}</div>
    </dialog>
  );
}

interface ModalButtonProps extends Pick<ModalProps, 'isWide' | 'children'> {
  /** Without one, the button shows its label. */
  icon?: ReactNode;
  label: string;
  /** The dialog's title, if it is not the button's label. */
  title?: string;
}

/** An icon that opens a dialog. The children are mounted only while it is open. */
export function ModalButton({ icon, label, title = label, ...modal }: ModalButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {icon ? (
        <IconButton quiet label={label} onClick={() => setOpen(true)}>
          {icon}
        </IconButton>
      ) : (
        <Button onClick={() => setOpen(true)}>{label}</Button>
      )}
      {isOpen && <Modal {...modal} title={title} onClose={() => setOpen(false)} />}
    </>
  );
}
