import type { Contents } from '../../core/payload/contents';
import { pause } from '../../core/payload/pause';
import { DEFAULT_POLICY, LIVE_POLICY } from '../../core/policy/preset-data';
import { windowPresetById } from '../../core/policy/window-policy';
import type { Session } from '../../core/session/session';
import type { PlacedBlock } from '../../core/session/thread';
import { cacheBreak, compoundedSummary } from './costly-edits';
import {
  casesIn,
  tokensOfCases,
  TROUBLE_KINDS,
  type Detector,
  type Finding,
  type FindingKind,
  type Detection,
  type Subject,
} from './finding';
import { copyNotEvicted, pointlessOffload } from './futile-offloads';
import { lostHandle, noReader } from './out-of-reach';
import { oversizedResult, oversizedRetrieval } from './oversized';
import { unopenedHandle, vaguePointer } from './pointer-use';
import { repeatedFetch } from './repeated-fetch';
import { failureStreak, interruption, loop } from './setbacks';
import { lostUpdate, staleCopy } from './stale-data';
import { fixedOverhead, noisyCommand } from './waste';

const EVIDENCE_SHOWN = 5;

const DETECTORS: Record<FindingKind, Detector> = {
  loop,
  'failure-streak': failureStreak,
  interruption,
  'fixed-overhead': fixedOverhead,
  'noisy-command': noisyCommand,
  'oversized-result': oversizedResult,
  'oversized-retrieval': oversizedRetrieval,
  'repeated-fetch': repeatedFetch,
  'unopened-handle': unopenedHandle,
  'vague-pointer': vaguePointer,
  'no-reader': noReader,
  'copy-not-evicted': copyNotEvicted,
  'lost-handle': lostHandle,
  'pointless-offload': pointlessOffload,
  'stale-copy': staleCopy,
  'lost-update': lostUpdate,
  'cache-break': cacheBreak,
  'compounded-summary': compoundedSummary,
};

/** Loops and streaks come before the findings about windows. */
const urgencyOf = ({ kind }: Finding): number => (kind === 'loop' ? 2 : kind === 'failure-streak' ? 1 : 0);

/** What went wrong in a session, costliest first: at most one finding of a kind for each thread. */
export async function findingsOf(
  session: Session,
  contents: Contents,
  signal?: AbortSignal,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const subject of subjectsOf(session, contents, signal)) {
    await pause();
    for (const [kind, detect] of Object.entries(DETECTORS) as [FindingKind, Detector][]) {
      signal?.throwIfAborted();
      const detection = await detect(subject);
      if (detection.cases.length > 0) findings.push(findingOf(kind, detection, subject));
    }
  }
  return findings.sort((a, b) => urgencyOf(b) - urgencyOf(a) || b.tokens - a.tokens);
}

function subjectsOf(session: Session, contents: Contents, signal?: AbortSignal): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const thread of session.threads.values()) {
    subjects.set(thread.id, { session, thread, blocks: [], handles: [], contents, signal });
  }
  const pointers = new Map<string | undefined, PlacedBlock>();
  for (const placed of session.blocks.values()) {
    const { estimated, form, handles } = placed.block;
    if (!estimated) subjects.get(placed.thread)!.blocks.push(placed);
    if (form === 'pointer' && !pointers.has(handles?.[0])) pointers.set(handles?.[0], placed);
  }
  for (const [name, placed] of session.handles) {
    const retrievals = placed.retrievals.filter(({ block }) => !block.estimated);
    subjects.get(placed.thread)!.handles.push({ ...placed, retrievals, pointer: pointers.get(name) });
  }
  return [...subjects.values()].filter(({ thread }) => thread.steps.length > 0);
}

function findingOf(
  kind: FindingKind,
  { cases, message, isAvoidable }: Detection,
  { session, thread }: Subject,
): Finding {
  const evidence = cases
    .toSorted((a, b) => b.tokens - a.tokens)
    .slice(0, EVIDENCE_SHOWN)
    // What arrives after the last step is shown at that step.
    .map(({ tokens: _, ...each }) => ({ ...each, step: Math.min(each.step, thread.steps.length) }));
  // Only the agent of a live session can compact its history, which the usual remedy does.
  const remedy = session.start.origin.type === 'live' ? LIVE_POLICY : DEFAULT_POLICY;
  const hasRemedy = isAvoidable && !isPreset(session.start.policy, remedy);
  const isTrouble = TROUBLE_KINDS.some((each) => each === kind);
  return {
    kind,
    thread: thread.id,
    step: evidence[0].step,
    message,
    evidence,
    ...(isTrouble && { spans: cases.map(({ tokens: _, ...each }) => each) }),
    tokens: Math.round(tokensOfCases(cases)),
    count: casesIn(cases),
    ...(hasRemedy && { remedy: { policy: remedy } }),
  };
}

/** Compares rules and readers, and not ids, because an edited preset keeps its id. */
function isPreset(policy: Record<string, unknown> | null, id: string): boolean {
  const { rules, readers } = windowPresetById(id);
  return JSON.stringify([policy?.rules, policy?.readers]) === JSON.stringify([rules, readers]);
}
