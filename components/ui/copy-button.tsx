import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '@/lib/core/text/errors';
import { copyText } from '@/lib/state/clipboard';
import { Button } from './controls';
import { ErrorNotice } from './feedback';
import { Modal } from './modal';

const CONFIRMATION_MS = 1500;

export function CopyButton({
  text,
  title,
  disabled,
  children,
}: {
  text(): string | Promise<string>;
  title?: string;
  disabled?: boolean;
  children: ReactNode;
}): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const [error, setError] = useState<string>();
  async function copy(): Promise<void> {
    await copyText(await text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <>
      <Button
        title={title}
        disabled={disabled}
        onClick={() => copy().catch((fault: unknown) => setError(messageOf(fault)))}
      >
        {isCopied && <Check aria-label="Copied" />}
        {children}
      </Button>
      {error && (
        <Modal title="Nothing was copied" onClose={() => setError(undefined)}>
          <ErrorNotice error={error} />
        </Modal>
      )}
    </>
  );
}
