import type { Annotation } from './annotation-schema';
import type { Session } from './session';
import { stepOfBlock, type PlacedBlock, type Step } from './thread';

export type { Annotation };

/** A step of a thread, or a block. */
export type AnnotationTarget = { thread: string; step: number } | { block: number };

type Place = Pick<Annotation, 'thread' | 'step' | 'block'>;

/** An annotation at the place that its target has now. `isAdrift` if that is gone, as after an agent's rewind. */
export type PlacedAnnotation = Annotation & { isAdrift?: true };

export const isOn = ({ thread, step, block }: Place, target: AnnotationTarget): boolean =>
  'block' in target
    ? block === target.block
    : block === undefined && thread === target.thread && step === target.step;

const blockAnchor = ({ block, time }: PlacedBlock): string =>
  [block.kind, time, block.characters, block.call?.id].join(' ');

const stepAnchor = ({ time, number }: Step): string => (time === null ? `step #${number}` : `step ${time}`);

function placeOf(session: Session, placed: PlacedBlock): Place {
  const { thread, block } = placed;
  return { thread, step: within(session, thread, stepOfBlock(placed)), block: block.id };
}

const within = (session: Session, thread: string, step: number): number =>
  Math.max(1, Math.min(step, session.thread(thread).steps.length));

export function anchorOf(session: Session, target: AnnotationTarget): Place & Pick<Annotation, 'anchor'> {
  if ('block' in target) {
    const placed = session.blocks.get(target.block)!;
    return { ...placeOf(session, placed), anchor: blockAnchor(placed) };
  }
  const step = session.thread(target.thread).steps.at(target.step - 1);
  return { thread: target.thread, step: target.step, anchor: step && stepAnchor(step) };
}

/** The annotations where their targets are now: thread by thread, in the order of the steps. */
export function placeAnnotations(session: Session, annotations: readonly Annotation[]): PlacedAnnotation[] {
  const threads = [...session.threads.keys()];
  let places: Map<string, Place[]> | undefined;
  function place(annotation: Annotation): PlacedAnnotation {
    if (isUnmoved(session, annotation)) return annotation;
    const { block, ...rest } = annotation;
    const distance = ({ thread, step }: Place): number =>
      Math.abs(step - rest.step) + (thread === rest.thread ? 0 : 0.5);
    const alike = (places ??= placesByAnchor(session)).get(rest.anchor ?? '') ?? [];
    if (alike.length > 0) return { ...rest, ...alike.reduce((a, b) => (distance(b) < distance(a) ? b : a)) };
    const thread = session.threads.has(rest.thread) ? rest.thread : session.main.id;
    return { ...rest, thread, step: within(session, thread, rest.step), isAdrift: true };
  }
  return annotations
    .map(place)
    .sort(
      (a, b) => threads.indexOf(a.thread) - threads.indexOf(b.thread) || a.step - b.step || a.time - b.time,
    );
}

function isUnmoved(session: Session, { thread, step, block, anchor }: Annotation): boolean {
  if (block === undefined) {
    const found = session.threads.get(thread)?.steps[step - 1];
    return !!found && (anchor === undefined || anchor === stepAnchor(found));
  }
  const placed = session.blocks.get(block);
  if (placed?.thread !== thread || placeOf(session, placed).step !== step) return false;
  return anchor === undefined || anchor === blockAnchor(placed);
}

function placesByAnchor(session: Session): Map<string, Place[]> {
  const places = new Map<string, Place[]>();
  const add = (anchor: string, place: Place): unknown =>
    places.get(anchor)?.push(place) ?? places.set(anchor, [place]);
  for (const placed of session.blocks.values()) add(blockAnchor(placed), placeOf(session, placed));
  for (const { id, steps } of session.threads.values()) {
    for (const step of steps) add(stepAnchor(step), { thread: id, step: step.number });
  }
  return places;
}
