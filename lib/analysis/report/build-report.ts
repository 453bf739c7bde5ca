import type { Contents } from '../../core/payload/contents';
import { placeAnnotations, type Annotation } from '../../core/session/annotations';
import type { BlockId } from '../../core/session/blocks';
import type { Session } from '../../core/session/session';
import { clip, fromUtf8 } from '../../core/text/strings';
import { areOneTask, sidesOf } from '../comparison/sides';
import { verdictOf } from '../comparison/verdict';
import { findingsOf } from '../findings/findings';
import { sumOf } from '../lists';
import { maskerFor, maskSecrets } from '../../core/text/mask';
import { namesFor, withoutText, type Quote } from './names';
import type { Report, ReportOptions } from './report';
import { reportedSession, type Examined } from './reported-session';
import { notesOf, sideName, titleOf, type ScenarioName } from './wording';

const LONGEST_QUOTE = 1000;
const LONGEST_NAME = 40;
const LONGEST_EXCERPT = 600;
const SHORTEST_EXCERPT = 100;
const CHARACTERS_IN_ALL = 1_000_000;
/** More is read than is shown, so that masking sees the whole of a secret that the excerpt cuts. */
const BYTES_READ = 4 * LONGEST_EXCERPT;

export interface ReportSource {
  session: Session;
  contents: Contents;
  annotations?: Annotation[];
  /** The user's name for it. It may quote the session, so it is shown only if text is included. */
  name?: string;
}

export interface BuiltReport {
  report: Report;
  /** For a preview: each distinct text that the report quotes, exactly as it has it. */
  quoted: string[];
  /** How many notes the sessions have, whether or not the report includes them. */
  annotationCount: number;
}

interface BuildOptions extends ReportOptions {
  /** The built-in scenarios. Their titles are not the user's text, so they are always shown. */
  scenarios?: readonly ScenarioName[];
}

export async function buildReport(
  sources: readonly ReportSource[],
  { includeText = false, includeNotes = false, title, thread, prices, scenarios = [] }: BuildOptions = {},
  signal?: AbortSignal,
): Promise<BuiltReport> {
  const sessions = sources.map(({ session }) => session);
  const examined: Examined[] = [];
  for (const { session, contents, annotations = [] } of sources) {
    examined.push({
      names: namesFor(session, includeText),
      findings: await findingsOf(session, contents, signal),
      annotations: includeNotes ? placeAnnotations(session, annotations) : [],
      openings: includeText ? await openingsOf(session, contents) : new Map(),
      excerptLength: excerptLengthOf(sessions),
    });
  }

  function assemble(quote: Quote, quoteAnnotation = quote): Report {
    const isOneTask = areOneTask(sessions);
    const entries = sources.map(({ session, name }) => {
      const plain = isOneTask ? sideName(session, quote) : titleOf(session, scenarios, quote);
      return { session, name: clip(name ? quote(name, plain) : plain, LONGEST_NAME) };
    });
    const sides = sidesOf(entries, prices);
    return {
      title:
        maskSecrets(title?.trim() ?? '') ||
        (isOneTask ? titleOf(sessions[0], scenarios, quote) : 'Sessions compared'),
      hasText: includeText,
      verdict: sides.length > 1 ? verdictOf(sides) : undefined,
      notes: notesOf(sides, prices, quote),
      thread: thread && examined[0].names.thread(thread),
      sessions: sides.map((side, index) =>
        reportedSession(side, examined[index], prices, quote, quoteAnnotation),
      ),
    };
  }
  const annotationCount = sumOf(sources, ({ annotations = [] }) => annotations.length);
  if (!includeText && !includeNotes) return { report: assemble(withoutText), quoted: [], annotationCount };

  // A first pass gathers the texts, because a secret that is found in one must be masked in all.
  const texts = new Set<string>();
  assemble((text) => (texts.add(text), ''));
  // A note may repeat a secret that only the session's own text shows to be one.
  for (const { session, contents } of includeText ? [] : sources) {
    for (const opening of (await openingsOf(session, contents)).values()) texts.add(opening);
  }
  const mask = maskerFor(texts);
  const quoted = new Set<string>();
  const masked: Quote = (text, standIn = '', maxLength = LONGEST_QUOTE) => {
    const shown = clip(mask(text), maxLength);
    if (shown) quoted.add(shown);
    return shown || standIn;
  };
  const report = assemble(includeText ? masked : withoutText, masked);
  return { report, quoted: [...quoted], annotationCount };
}

/** The more blocks there are, the less is quoted of each. */
function excerptLengthOf(sessions: readonly Session[]): number {
  const blocks = sessions.reduce((total, session) => total + session.blocks.size, 0);
  return Math.max(SHORTEST_EXCERPT, Math.min(LONGEST_EXCERPT, Math.floor(CHARACTERS_IN_ALL / blocks)));
}

/** How each block's text begins. */
export async function openingsOf(session: Session, contents: Contents): Promise<Map<BlockId, string>> {
  const openings = new Map<BlockId, string>();
  for (const [id, { block }] of session.blocks) {
    if (block.content.type === 'missing' || block.bytes === 0) continue;
    const payload = await contents.open(block.content);
    if (payload.charset === 'binary' || payload.chunks.length === 0) continue;
    const opening = fromUtf8((await payload.read(0)).subarray(0, BYTES_READ));
    // Masking can shorten the text enough to show this cut. The "…" tells the masker that a secret may be cut here.
    openings.set(id, block.bytes > BYTES_READ ? `${opening}…` : opening);
  }
  return openings;
}
