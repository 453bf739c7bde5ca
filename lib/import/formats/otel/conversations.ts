// A trace does not say which model calls share a window. A call continues the one whose reply it carries.

import { asId } from '../../../wire/fields';
import { identityOf, itemsOf } from '../../snapshots';
import { isSequel, isToolSpan, type ModelCall } from './calls';
import { addMessage } from './messages';
import { ancestorsOf, type Span } from './spans';

export interface Conversation {
  /** The tool span that it ran within, if it is a sub-agent's; otherwise its session or trace. */
  scope: Span | string;
  calls: ModelCall[];
}

interface Open extends Conversation {
  /** The newest call's first system and user messages. `lastReply` is that call's last output. */
  opening: string;
  lastReply?: string;
}

function inherited(span: Span, ...names: string[]): string {
  const values = [span, ...ancestorsOf(span)].flatMap(({ attributes }) =>
    names.map((name) => attributes[name]),
  );
  return asId(values.find(Boolean));
}

export const scopeOf = (span: Span): Conversation['scope'] =>
  ancestorsOf(span).find(isToolSpan) ??
  (inherited(span, 'gen_ai.conversation.id', 'session.id') || span.trace);

/** Without content, only the agent's name tells conversations apart. */
function openingOf({ request, span }: ModelCall): string {
  if (request.length === 0) return inherited(span, 'gen_ai.agent.name');
  const opening = ['system', 'user'].flatMap((kind) => request.find((item) => item.kind === kind) ?? []);
  return opening.map(identityOf).join('\n');
}

export function groupCalls(calls: readonly ModelCall[]): Conversation[] {
  const conversations: Open[] = [];
  for (const call of calls) {
    const [scope, opening] = [scopeOf(call.span), openingOf(call)];
    const replies = new Set<unknown>(
      call.request.filter(({ kind }) => kind === 'assistant' || kind === 'call').map(identityOf),
    );
    const isAfresh =
      call.request.length > 0 && replies.size === 0 && !call.request.some(({ kind }) => kind === 'summary');
    const earlier =
      (isSequel(call) ? conversations.findLast((open) => open.scope === scope) : undefined) ??
      conversations.findLast(
        (open) => replies.has(open.lastReply) && (open.scope === scope || open.opening === opening),
      ) ??
      conversations.findLast((open) => !isAfresh && open.scope === scope && open.opening === opening);

    const conversation = earlier ?? { scope, opening, calls: [] };
    if (!earlier) conversations.push(conversation);
    const reply = itemsOf((scratch) => addMessage(scratch, call.reply)).at(-1);
    Object.assign(conversation, { opening, lastReply: reply && identityOf(reply) });
    conversation.calls.push(call);
  }
  return conversations;
}
