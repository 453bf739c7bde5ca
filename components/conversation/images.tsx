import { useCallback, useState, type ReactNode } from 'react';
import type { Content } from '@/lib/core/payload/content';
import type { Block } from '@/lib/core/session/blocks';
import type { Opaque } from '@/lib/core/session/opaque';
import { formatBytes } from '@/lib/core/text/format';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { Modal } from '../ui/modal';
import styles from './text.module.css';

function absence({ type, bytes }: Opaque): string {
  if (type === 'encrypted') return 'Encrypted: only the provider can read this.';
  const what = type === 'image' ? 'An image' : 'A file';
  return bytes > 0
    ? `${what} of ${formatBytes(bytes)}, which this session does not keep.`
    : `${what} that the transcript only names.`;
}

/** What a block holds besides text: its images, and a line for each part that cannot be shown. */
export function OpaqueParts({ block }: { block: Block }): ReactNode {
  // Beside readable reasoning, its encrypted copy is not worth a line.
  const parts = block.opaque?.filter(({ type }) => type !== 'encrypted' || block.bytes === 0);
  return parts?.map((part, index) =>
    part.content?.type === 'stored' ? (
      <StoredImage key={index} content={part.content} bytes={part.bytes} />
    ) : (
      <p key={index} className={styles.absent}>
        {absence(part)}
      </p>
    ),
  );
}

function StoredImage({ content, bytes }: { content: Content; bytes: number }): ReactNode {
  const { value: blob, error } = useLoaded(useCallback(() => callEngine('download', content), [content]));
  const [isBroken, setBroken] = useState(false);
  const [isLarge, setLarge] = useState(false);
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = (image.src = URL.createObjectURL(blob!));
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
  const name = `Image, ${formatBytes(bytes)}`;
  if (error || isBroken)
    return <p className={styles.absent}>This image cannot be shown. {error ?? 'It is damaged.'}</p>;
  return (
    <>
      <button
        type="button"
        className={styles.image}
        aria-label={`Enlarge: ${name}`}
        onClick={() => setLarge(true)}
      >
        {blob && <img ref={show} alt={name} onError={() => setBroken(true)} />}
      </button>
      {blob && isLarge && (
        <Modal title={name} isWide onClose={() => setLarge(false)}>
          <img ref={show} alt={name} className={styles.large} />
        </Modal>
      )}
    </>
  );
}
