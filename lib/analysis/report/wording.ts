// What a report says in place of a session's own text. A name is shown only if Spillway itself lists it.
import { PRESET_DATA } from '../../core/policy/preset-data';
import { BUILT_IN, BUILT_IN_AGENT, LEARNER } from '../../core/session/model-names';
import { isHeldOut, otherAgentName, wrappedAgentOf } from '../../core/session/other-agents';
import type { PriceTable } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { pricesOf } from '../../core/session/totals';
import { LOCATIONS } from '../../core/session/transcript-formats';
import { plural } from '../../core/text/format';
import { caveatsOf } from '../comparison/caveats';
import { policyLabel, taskTitle, type Side } from '../comparison/sides';
import type { Quote } from './names';

/** What a what-if calls its policy when only the budget or the compactions differ. */
const AS_RECORDED = 'As recorded';

function policyName({ start: { policy } }: Session, quote: Quote): string | undefined {
  if (!policy) return undefined;
  const listed = [...PRESET_DATA.map(({ name }) => name), AS_RECORDED].find((name) => name === policy.name);
  return listed ?? quote(policy.name, 'Custom');
}

function modelName({ start: { model }, main }: Session, quote: Quote): string | undefined {
  if (model === null) return undefined;
  if (model === BUILT_IN) return BUILT_IN_AGENT;
  if (model === LEARNER) return 'A learner as the model';
  // An id may hold an account number, or a customer's name.
  const listed = main.steps.find((step) => (step.model ?? model) === model)?.price?.name;
  return quote(model, listed ?? 'An unlisted model');
}

function formatOf({ start: { origin, forkedFrom } }: Session): string | undefined {
  if (forkedFrom) return undefined;
  if (origin.type !== 'import') return wrappedAgentOf(origin)?.name;
  return LOCATIONS.find(({ format }) => format === origin.format)?.name;
}

export interface ScenarioName {
  id: string;
  title: string;
}

export function titleOf(session: Session, scenarios: readonly ScenarioName[], quote: Quote): string {
  const title = taskTitle(session);
  const format = formatOf(session);
  const { origin } = session.start;
  const scenario = scenarios.find(
    (card) => card.title === title || (origin.type === 'scenario' && origin.scenario === card.id),
  );
  return scenario?.title ?? quote(title, format ? `${format} session` : 'Agent session');
}

export function sideName(session: Session, quote: Quote): string {
  const name = policyName(session, quote);
  const policy = name ? policyLabel({ name, group: session.start.policy?.group }) : 'Recorded';
  if (session.start.origin.type !== 'replay') return policy;
  return policy === AS_RECORDED ? 'What-if' : `What if ${policy}`;
}

export function bylineOf(session: Session, quote: Quote): string {
  const { origin, forkedFrom, restartedFrom } = session.start;
  const policy = policyName(session, quote);
  const parts = [
    origin.type === 'import' && origin.generated && 'Generated example',
    origin.type === 'replay' && 'What-if',
    forkedFrom && `Fork from step ${forkedFrom.step}`,
    restartedFrom && 'Restarted',
    origin.type === 'live' ? otherAgentName(session.start, true) : formatOf(session),
    modelName(session, quote),
    policy && `policy ${policy}`,
    isHeldOut(session.start) && 'held out',
    origin.type === 'scenario' && `seed ${origin.seed}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** What an import left out or had to guess. */
function importNotes({ start: { origin }, budget }: Session): string[] {
  if (origin.type !== 'import') return [];
  const unread = origin.files
    .flatMap(({ skipped, unknown }) => [skipped.length, ...Object.values(unknown)])
    .reduce((total, count) => total + count, 0);
  return [
    unread > 0 &&
      `The figures leave out ${plural(unread, 'record')} that could not be read, or whose type is unknown.`,
    budget.source === 'default' && 'The transcript gives no context limit, so one is assumed.',
  ].filter((note) => note !== false);
}

export function notesOf(sides: readonly Side[], prices: PriceTable | undefined, quote: Quote): string[] {
  const hasOwnPrices = sides.some(({ session }) => pricesOf(session, prices).some(({ isOwn }) => isOwn));
  const encodings = new Set(sides.map(({ session }) => session.start.encoding));
  const bases = {
    counted: `Counted tokens are Spillway's own count, with ${[...encodings].join(' and ')}. Their cache hits are estimated.`,
    reported:
      "Reported tokens are the provider's own figures. Their split by kind of content is Spillway's count.",
    estimated:
      'Estimated tokens come from a replay. A cost is the cautious estimate, and “at best” is the hopeful one.',
  };
  return [
    ...new Set(sides.map(({ totals }) => bases[totals.basis])),
    ...new Set(sides.flatMap(({ session }) => importNotes(session))),
    ...caveatsOf(sides, prices).map((caveat) =>
      caveat.startsWith('Costs') && hasOwnPrices ? quote(caveat, 'Costs are at custom prices.') : caveat,
    ),
  ];
}
