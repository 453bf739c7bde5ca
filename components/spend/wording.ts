import type { CostSplit } from '@/lib/analysis/spend/spending';
import { formatInteger, formatUsd } from '@/lib/core/text/format';
import { GLOSSARY } from '@/lib/core/text/glossary';

export const KINDS: Record<keyof CostSplit, { name: string; colour: string; meaning: string }> = {
  cacheRead: {
    name: 'Cache reads',
    colour: 'var(--waterline)',
    meaning: 'Input that the provider had kept from an earlier request. It costs least.',
  },
  cacheWrite: {
    name: 'Cache writes',
    colour: 'var(--accent)',
    meaning: 'Input that the provider was asked to keep for later requests.',
  },
  freshInput: {
    name: 'Fresh input',
    colour: 'var(--summary)',
    meaning: GLOSSARY['fresh-input'][1],
  },
  output: {
    name: 'Output',
    colour: 'var(--retrieved)',
    meaning: GLOSSARY['output-tokens'][1],
  },
};

export const KIND_NAMES = Object.keys(KINDS) as (keyof CostSplit)[];

/** "$0.41", "$14.20", "$12,400". */
export const dollars = (usd: number): string =>
  usd < 0 ? `−${dollars(-usd)}` : usd >= 1000 ? `$${formatInteger(usd)}` : formatUsd(usd);

/** A day such as `2026-03-01`, in the reader's language. */
export const dayName = (day: string, parts: Intl.DateTimeFormatOptions = { dateStyle: 'medium' }): string =>
  new Date(day).toLocaleDateString(undefined, { ...parts, timeZone: 'UTC' });

export function rangeName(since?: string, until?: string): string {
  if (since && until) return since === until ? dayName(since) : `${dayName(since)} to ${dayName(until)}`;
  return since ? `from ${dayName(since)}` : until ? `until ${dayName(until)}` : '';
}
