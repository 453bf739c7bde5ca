import { useEffect, useRef, type ReactNode } from 'react';
import type { Turn } from '@/lib/demo/learner';
import { callLabel } from '@/lib/core/session/labels';
import type { Message } from '@/lib/core/session/request';
import { plural } from '@/lib/core/text/format';
import { Pane } from '../ui/pane';
import styles from './play.module.css';

const speakerOf = (message: Message): string => {
  if (message.role === 'tool') return `${message.failed ? 'Error from' : 'Result of'} ${message.tool}`;
  return message.role === 'user' ? 'User' : 'You';
};

/** Shows exactly the request that a model would get. */
export function RequestPane({ turn: { request, messageTokens } }: { turn: Turn }): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const pane = list.current!.parentElement!;
    pane.scrollTop = (list.current!.lastElementChild as HTMLElement).offsetTop - list.current!.offsetTop - 90;
  }, [request]);
  return (
    <Pane name="Your window" hint="all that you know">
      <ol ref={list} className={styles.messages}>
        <li data-role="system">
          <h3>System prompt</h3>
          <p>{request.system}</p>
        </li>
        {request.messages.map((message, index) => (
          <li key={index} data-role={message.role}>
            <h3>
              {speakerOf(message)} <small>{plural(messageTokens[index], 'token')}</small>
            </h3>
            {message.role === 'tool' ? <pre>{message.text}</pre> : message.text && <p>{message.text}</p>}
            {message.role === 'assistant' &&
              message.calls.map((call) => (
                <pre key={call.id} title={callLabel(call.tool, call.arguments)}>
                  {call.tool} {call.arguments}
                </pre>
              ))}
          </li>
        ))}
      </ol>
    </Pane>
  );
}
