import type { ReactNode } from 'react';
import { CopyButton } from '../ui/copy-button';
import { Modal } from '../ui/modal';
import styles from './start.module.css';

export function WatchSteps({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Modal title="Watch my agent" onClose={onClose}>
      <ol className={styles.steps}>
        <li>
          Install the command, once. In a clone of Spillway, with Node 20.19 or later, run:
          <Command text="npm run build && npm link" />
        </li>
        <li>
          In your project, start your agent through it. You can put <code>codex</code> or{' '}
          <code>opencode</code> in place of <code>claude</code>.
          <Command text="spillway wrap claude" />
        </li>
        <li>Work as usual. After the agent’s first request, your browser opens on its timeline.</li>
      </ol>
      <p className="muted">
        Spillway stores each large result on your disk, and gives the model a short note and the tools to read
        more. That keeps a huge output within reach, but do not expect a saving on ordinary coding. To record
        and change nothing, add <code>--policy none</code>.
      </p>
    </Modal>
  );
}

function Command({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.command}>
      <code>{text}</code>
      <CopyButton text={() => text}>Copy</CopyButton>
    </div>
  );
}
