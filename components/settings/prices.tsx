import { useState, type ReactNode } from 'react';
import { describeReferencePrice } from '@/lib/core/session/price-wording';
import { useDraft } from '@/lib/state/drafts';
import { usePriceSettings, usePriceTable } from '@/lib/state/price-settings';
import { plural } from '@/lib/core/text/format';
import { confirmFirst } from '../ui/confirm';
import { Button } from '../ui/controls';
import { lazyPart } from '../ui/lazy';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { Section } from './parts';

const PriceEditor = lazyPart(async () => (await import('./price-editor')).PriceEditor);

const askToErase = (): void =>
  confirmFirst({
    question: 'Erase your own prices?',
    consequence: 'Your table is erased from this browser, and every call is priced from the list.',
    yes: 'Erase my prices',
    onYes: () => usePriceSettings.setState({ table: null }),
  });

export function Prices(): ReactNode {
  const table = usePriceTable();
  const isEdited = usePriceSettings((state) => state.table !== null);
  const [isEditing, setEditing] = useState(false);
  const [draft, setDraft] = useDraft('prices');
  function close(): void {
    setDraft(undefined);
    setEditing(false);
  }
  const intro = (
    <>
      Spillway works out what a run costs from its <Term name="token">tokens</Term> and its model’s list
      price, which it takes from the genai-prices project. A model that is not listed is priced at{' '}
      {describeReferencePrice()}.{' '}
      {isEdited
        ? `Your own table has ${plural(table.prices.length, 'price')}, as of ${table.asOf}, and comes before the list.`
        : 'To price such a model, or to use rates that you have agreed, add a price of your own, in dollars per million tokens.'}
    </>
  );
  return (
    <Section title="Prices" intro={intro}>
      {isEditing || draft !== undefined ? (
        <PriceEditor table={table} draft={draft} onChange={setDraft} onClose={close} />
      ) : (
        <Toolbar>
          <Button onClick={() => setEditing(true)}>Edit your own prices</Button>
          {isEdited && <Button onClick={askToErase}>Use list prices only</Button>}
        </Toolbar>
      )}
    </Section>
  );
}
