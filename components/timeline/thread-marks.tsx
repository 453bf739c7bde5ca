import type { NoteUse } from '@/lib/analysis/note-uses';
import { plural } from '@/lib/core/text/format';
import { clip } from '@/lib/core/text/strings';
import { STOP_WORDS } from '../workbench/wording';
import type { SubAgent } from './chart-data';
import { stepCentre, thinned, type Frame } from './frame';
import { beside, boxOf, type Place } from './labels';
import { markProps } from './marks';
import type { Annotation, Drawn } from './tick-row';
import styles from './timeline.module.css';
import { barTop, tallestBarTop, type AreaProps } from './window-area';

const ROW_HEIGHT = 15;
const TITLE_LENGTH = 22;
const MOST_NAMED = 8;

const isTroubled = ({ hasOverwritten, stop }: SubAgent): boolean =>
  hasOverwritten || (!!stop && stop !== 'answered');

/** A diamond for each sub-agent, stacked over the step that started it. */
export function subAgentMarks(props: AreaProps): Annotation[] {
  const { frame, data } = props;
  const firsts = thinned(frame, data.subAgents, ({ step }) => step, 11);
  const isNamed = firsts.length <= MOST_NAMED;
  return firsts.flatMap(({ step }) => {
    const rows = Math.max(1, Math.floor((barTop(props, step) - frame.top) / ROW_HEIGHT));
    const stack = data.subAgents.filter((agent) => agent.step === step).slice(0, rows);
    const bottom = isNamed ? clearOfBars(props, stack) : barTop(props, step);
    return stack.map((agent, at) => ({
      step,
      mark: { type: 'thread', id: agent.thread },
      colour: isTroubled(agent) ? 'var(--bad)' : 'var(--user)',
      height: 6,
      draw: () => drawSubAgent(props, agent, bottom - (stack.length - 1 - at) * ROW_HEIGHT, isNamed),
    }));
  });
}

/** The side with more room comes first. */
function labelPlaces(frame: Frame, step: number, y: number): Place[] {
  const x = stepCentre(frame, step);
  const places = beside(x, y, 10);
  return x > (frame.left + frame.right) / 2 ? places.reverse() : places;
}

/** The foot of a stack, raised as far as there is room, so that its lowest label hides no bar. */
function clearOfBars(props: AreaProps, stack: SubAgent[]): number {
  const { frame } = props;
  const lowest = stack[stack.length - 1];
  const label = boxOf(subAgentLabel(lowest, frame.isNarrow), labelPlaces(frame, lowest.step, 0)[0]);
  const highest = frame.top + stack.length * ROW_HEIGHT;
  return Math.min(barTop(props, lowest.step), Math.max(highest, tallestBarTop(props, label)));
}

function drawSubAgent({ frame }: AreaProps, agent: SubAgent, y: number, isNamed: boolean): Drawn {
  const x = stepCentre(frame, agent.step);
  const trouble = isTroubled(agent) ? 'var(--bad)' : undefined;
  const places = labelPlaces(frame, agent.step, y - 2);
  const mark = { type: 'thread', id: agent.thread } as const;
  const text = subAgentLabel(agent, frame.isNarrow);
  return {
    box: { left: x - 4, right: x + 4, top: y - 11, bottom: y - 1 },
    label: isNamed ? { text, colour: trouble ?? 'var(--text)', places, mark } : undefined,
    shape: (
      <g {...markProps(mark)} transform={`translate(${x} ${y})`}>
        <circle r={1} cy={-6} className={styles.target} />
        <path
          d="M0-11l5 5l-5 5l-5-5z"
          fill={trouble ?? 'var(--surface)'}
          stroke={trouble ?? 'var(--user)'}
          strokeWidth={1.8}
        />
      </g>
    ),
  };
}

function subAgentLabel({ title, steps, stop, hasOverwritten }: SubAgent, isBrief: boolean): string {
  // A report without text calls it "sub-agent 1".
  const needsPrefix = !isBrief && !/^sub-agent/i.test(title);
  const parts = [
    `${needsPrefix ? 'Sub-agent: ' : ''}${clip(title, TITLE_LENGTH)}`,
    !isBrief && plural(steps, 'step'),
    stop && stop !== 'answered' && STOP_WORDS[stop],
    hasOverwritten && 'overwrote a note',
  ];
  return parts.filter(Boolean).join(' · ');
}

const NOTE_LABELS: Record<NoteUse['outcome'], (use: NoteUse) => string> = {
  read: ({ version }) => `Read version ${version}`,
  wrote: ({ version }) => `Wrote version ${version}`,
  conflict: ({ version }) => `Refused: now version ${version}`,
  overwrote: ({ version }) => `Overwrote version ${version - 1} unseen`,
};

const noteColour = ({ outcome }: NoteUse): string => (outcome === 'overwrote' ? 'var(--bad)' : 'var(--text)');

/** A mark for each read or write of a shared note, over the first step whose window has the tool's reply. */
export function noteMarks(props: AreaProps): Annotation[] {
  return thinned(props.frame, props.data.noteUses, ({ placed }) => placed.from, 9).map((use) => ({
    step: use.placed.from,
    mark: { type: 'block', id: use.placed.block.id },
    colour: noteColour(use),
    height: 3,
    draw: () => drawNoteUse(props, use),
  }));
}

function drawNoteUse(props: AreaProps, use: NoteUse): Drawn {
  const { from, block } = use.placed;
  const isLoss = use.outcome === 'overwrote';
  const colour = noteColour(use);
  const [x, y] = [stepCentre(props.frame, from), barTop(props, from) - 12];
  const anchors = ['middle', 'end', 'start'] as const;
  const places = [9, 22].flatMap((rise) => anchors.map((anchor): Place => ({ x, y: y - rise, anchor })));
  return {
    box: { left: x - 4, right: x + 4, top: y - 4, bottom: y + 4 },
    label: { text: NOTE_LABELS[use.outcome](use), colour, isBold: isLoss, places },
    shape: (
      <g {...markProps({ type: 'block', id: block.id })} transform={`translate(${x} ${y})`}>
        <circle r={1} className={styles.target} />
        <path
          d={isLoss ? 'M-4-4l8 8m0-8l-8 8' : 'M-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0'}
          fill={use.outcome === 'wrote' ? colour : 'var(--surface)'}
          stroke={colour}
          strokeWidth={isLoss ? 2 : 1.2}
        />
      </g>
    ),
  };
}
