import { BookOpen } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { GLOSSARY, GLOSSARY_SECTIONS, type TermName } from '@/lib/core/text/glossary';
import { Button, Input } from '../ui/controls';
import { Empty } from '../ui/feedback';
import { Modal } from '../ui/modal';
import styles from './glossary.module.css';

function Definitions({ entries }: { entries: (readonly [string, string])[] }): ReactNode {
  return (
    <dl className={styles.definitions}>
      {entries.map(([term, definition]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{definition}</dd>
        </div>
      ))}
    </dl>
  );
}

export function NewWords({ terms = [] }: { terms?: TermName[] }): ReactNode {
  if (terms.length === 0) return null;
  return (
    <section className={styles.newWords} aria-label="New words">
      <h2>New words in this part</h2>
      <Definitions entries={terms.map((name) => GLOSSARY[name])} />
    </section>
  );
}

export function GlossaryButton({ looks }: Pick<ComponentProps<typeof Button>, 'looks'>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button looks={looks} onClick={() => setOpen(true)}>
        <BookOpen />
        Glossary
      </Button>
      {isOpen && (
        <Modal title="Glossary" onClose={() => setOpen(false)}>
          <Glossary />
        </Modal>
      )}
    </>
  );
}

function Glossary(): ReactNode {
  const [query, setQuery] = useState('');
  const wanted = query.trim().toLowerCase();
  const sections = Object.entries(GLOSSARY_SECTIONS)
    .map(([heading, entries]) => ({
      heading,
      entries: Object.values(entries).filter((entry) => entry.join(' ').toLowerCase().includes(wanted)),
    }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <>
      <Input
        type="search"
        aria-label="Find a word"
        placeholder="Find a word"
        value={query}
        onChange={setQuery}
      />
      <div className={styles.glossary} role="group" aria-label="Definitions" tabIndex={0}>
        {sections.map(({ heading, entries }) => (
          <div key={heading}>
            <h3>{heading}</h3>
            <Definitions entries={entries} />
          </div>
        ))}
        {sections.length === 0 && <Empty>The glossary has nothing on “{query.trim()}”.</Empty>}
      </div>
    </>
  );
}
