import { Dices } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import type { Side } from '@/lib/analysis/comparison/sides';
import type { Mask } from '@/lib/analysis/report/masked-session';
import type { Handle } from '@/lib/core/session/blocks';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import { InputError } from '@/lib/core/text/errors';
import { formatBytes, formatCompact, formatInteger, plural } from '@/lib/core/text/format';
import { parseWhole } from '@/lib/core/text/numbers';
import styles from './present.module.css';

interface Fetched {
  line: number;
  text: string;
  tokens: number;
}

async function fetchLine(handle: Handle, typed: string): Promise<Fetched> {
  const line = parseWhole(typed);
  if (!line || line > handle.lines) {
    throw new InputError(`Choose a line from 1 to ${formatInteger(handle.lines)}.`);
  }
  const args = { handle: handle.name, startLine: line, endLine: line };
  const { text, tokens, failed } = await callEngine('tryRetrieval', [handle], 'read_handle', args);
  if (failed) throw new InputError(text);
  return { line, text, tokens };
}

export function LineSlide({ side, handle, mask }: { side: Side; handle: Handle; mask: Mask }): ReactNode {
  const [typed, setTyped] = useState('');
  const [{ value: fetched, error }, start] = useAction<Fetched>();
  function ask(line: string): void {
    setTyped(line);
    start(() => fetchLine(handle, line));
  }
  function submit(event: FormEvent): void {
    event.preventDefault();
    ask(typed);
    // Leave the field, so that the arrow keys change slides again and the next number replaces this one.
    (document.activeElement as HTMLElement | null)?.blur();
  }
  return (
    <div className={styles.sheet}>
      <h1>Pick any line, from 1 to {formatInteger(handle.lines)}</h1>
      <p className={styles.lead}>
        “{side.name}” stored all {formatBytes(handle.bytes)} of “{handle.title}”, and the agent can ask for
        any part.
      </p>
      <form className={styles.form} onSubmit={submit}>
        <label>
          Line
          <input
            inputMode="numeric"
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <button data-primary>Fetch it</button>
        <button
          type="button"
          data-repeats
          onClick={() => ask(formatInteger(1 + Math.floor(Math.random() * handle.lines)))}
        >
          <Dices aria-hidden />
          Any line
        </button>
        {error && <p role="alert">{error}</p>}
      </form>
      <div className={styles.reply} role="status">
        {fetched ? (
          <>
            <code>
              read_handle(handle={handle.name}, startLine={fetched.line}, endLine={fetched.line})
            </code>
            <pre tabIndex={0}>{mask(fetched.text)}</pre>
            <p className={styles.figure}>
              <strong>{plural(fetched.tokens, 'token')}</strong> came back, of the{' '}
              {formatCompact(handle.tokens)} tokens that are stored
            </p>
          </>
        ) : (
          <p>Type a number and press Enter. It comes back through the same tool that the agent has.</p>
        )}
      </div>
    </div>
  );
}
