import type { TermName } from '../../core/text/glossary';
import { BUILT_IN_LESSONS } from './built-in';
import { PRIMER } from './primer';

/** How a lesson's text spells each term of the glossary that it may use. Of two that overlap, the longer is first. */
const SPELLINGS = {
  token: 'tokens?',
  window: '(?:context )?windows?',
  step: 'steps?',
  'context-limit': 'context limit',
  'system-prompt': 'system prompt',
  'built-in-agent': 'built-in agent',
  'sub-agent': 'sub-agents?',
  agent: 'agents?',
  'tool-definitions': 'tool definitions',
  tool: 'tools?',
  overflow: 'overflow(?:s|ed)?',
  policy: 'polic(?:y|ies)',
  block: 'blocks?',
  clearing: 'clear(?:s|ed|ing)?',
  truncation: 'truncat(?:e|es|ed|ing|ion)',
  edit: 'edits?',
  trace: 'traces?',
  offload: 'offload(?:s|ed|ing)?',
  pointer: 'pointers?',
  handle: 'handles?',
  payload: 'payloads?',
  digest: 'digests?',
  retrieval: 'retrievals?',
  reader: 'readers?',
  finding: 'findings',
  compaction: 'compact(?:s|ed|ing|ions?)?',
  archive: 'archives?',
  'cache-miss': 'cache miss(?:es)?',
  'prompt-cache': '(?:prompt )?cached?',
  transcript: 'transcripts?',
  session: 'sessions?',
  scratchpad: 'scratchpad',
  'memory-file': 'memory files?',
  grader: 'grader',
} satisfies Partial<Record<TermName, string>>;

const NAMES = Object.keys(SPELLINGS) as TermName[];
const ANY_TERM = new RegExp(
  `(?<![\\p{L}\\p{N}_-])(?:${Object.values(SPELLINGS)
    .map((spelling) => `(${spelling})`)
    .join('|')})(?![\\p{L}\\p{N}_-])`,
  'giu',
);

/** Cuts a text around the first use of each term. It skips the terms in `seen`, and adds the others to it. */
export function markTerms(text: string, seen: Set<TermName>): { text: string; term?: TermName }[] {
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(ANY_TERM)) {
    const term = NAMES[match.slice(1).findIndex(Boolean)];
    if (seen.has(term)) continue;
    seen.add(term);
    pieces.push({ text: text.slice(end, match.index) }, { text: match[0], term });
    end = match.index + match[0].length;
  }
  return [...pieces, { text: text.slice(end) }];
}

const TEXT_FIELDS = /^(title|intro|question|label|hint|explain|text|task|goal|takeaway)$/;

/** The prose in some part of a lesson, without its figures' names and its code. */
function proseOf(value: unknown, field = ''): string {
  if (typeof value === 'string') return TEXT_FIELDS.test(field) ? value.replace(/\{.*?\}|`.*?`/g, '') : '';
  return Object.entries(value ?? {})
    .map(([name, inner]) => proseOf(inner, name))
    .join('\n');
}

/** For each lesson of the course, the terms that each part is the first to use. A takeaway counts as a part. */
function firstUses(): Map<string, TermName[][]> {
  const seen = new Set<TermName>();
  return new Map(
    [{ key: PRIMER.key, data: PRIMER }, ...BUILT_IN_LESSONS].map(({ key, data: { parts, takeaway } }) => [
      key,
      [...parts, { takeaway }].map((part) =>
        markTerms(proseOf(part), seen).flatMap(({ term }) => term ?? []),
      ),
    ]),
  );
}

export const NEW_TERMS = firstUses();
