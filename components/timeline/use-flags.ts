import { useMemo } from 'react';
import { useAnnotations } from '@/lib/state/annotations';
import { useFindings } from '@/lib/state/findings-store';
import type { OpenSession } from '@/lib/state/open-session';
import { noteFlags, troubleFlags, type Flag } from './flags';

/** The open session's trouble and notes, in all its threads. */
export function useFlags({ id }: OpenSession): Flag[] {
  const findings = useFindings((state) => (state.id === id ? state.findings : undefined));
  const annotations = useAnnotations((state) => (state.id === id ? state.placed : undefined));
  return useMemo(
    () => [...troubleFlags(findings ?? []), ...noteFlags(annotations ?? [])],
    [findings, annotations],
  );
}
