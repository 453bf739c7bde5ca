import type { SyntheticEvent } from 'react';
import { startEngine } from '@/lib/state/engine-calls';

function warmUp({ target }: SyntheticEvent): void {
  if ((target as Element).closest('a, button')) startEngine();
}

/** Props for a page that loads without the engine, although nearly every control on it needs the engine. */
export const WARMS_UP_ENGINE = { onPointerOver: warmUp, onFocus: warmUp };
