import { useState, type ReactNode } from 'react';
import { plural } from '@/lib/core/text/format';
import { useAgentSettings } from '@/lib/state/agent-settings';
import { Field } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { numberFault, numberIn, NumberInput } from '../ui/number-input';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { Card, Section } from './parts';

export function Caps(): ReactNode {
  const [tokens, tokensFault] = useCap('tokens', 'Tokens, in and out');
  const [cost, costFault] = useCap('costUsd', 'Cost in dollars');
  return (
    <Section
      title="Spending caps"
      intro={
        <>
          The most that one run with a real model may use, in <Term name="token">tokens</Term> sent and
          received or in dollars. The run stops before a call that could pass either cap, and you can resume
          it. A cap in dollars works only for a model whose price is known.
        </>
      }
    >
      <Card>
        <Toolbar>
          {tokens}
          {cost}
        </Toolbar>
        <ErrorNotice error={tokensFault ?? costFault} />
      </Card>
    </Section>
  );
}

/** A cap's field, and its error message. Text that is not a number leaves the cap unchanged. */
function useCap(name: 'tokens' | 'costUsd', label: string): [ReactNode, string | undefined] {
  const caps = useAgentSettings((state) => state.caps);
  const [typed, setTyped] = useState<string>();
  const rule = { min: 0, isDecimal: name === 'costUsd' };
  const fault = numberFault(typed ?? '', rule);
  function type(text: string): void {
    setTyped(text);
    if (numberFault(text, rule)) return;
    useAgentSettings.setState({ caps: { ...caps, [name]: text.trim() ? numberIn(text, rule) : undefined } });
  }
  const field = (
    <Field label={label}>
      <NumberInput
        {...rule}
        placeholder="no cap"
        value={typed ?? caps[name] ?? ''}
        onChange={type}
        onBlur={() => fault || setTyped(undefined)}
      />
    </Field>
  );
  const standing =
    caps[name] === undefined
      ? 'there is no cap'
      : `the cap is ${name === 'tokens' ? plural(caps[name], 'token') : `$${caps[name]}`}`;
  return [field, fault ? `${label}: ${fault} Until then, ${standing}.` : undefined];
}
