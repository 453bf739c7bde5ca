import { useRef, useState, type ReactNode } from 'react';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import type { OpenSession } from '@/lib/state/open-session';
import { setSearch, useSearchStore } from '@/lib/state/search-store';
import { CompareLink } from '../compare/compare-link';
import { ExportMenu } from '../export/export-menu';
import { Input } from '../ui/controls';
import { Modal } from '../ui/modal';
import { Facts } from '../ui/pane';
import { AnalysisButtons } from './analysis-buttons';
import { useIsShown } from './concealed';
import { MoreMenu } from './more-menu';
import { useIsNarrow } from './pane-row';
import { KEY_HELP, useShortcuts } from './use-shortcuts';
import styles from './workbench.module.css';

export function SessionActions({ open }: { open: OpenSession }): ReactNode {
  const query = useSearchStore((state) => state.query);
  const searchBox = useRef<HTMLInputElement>(null);
  const [showsKeys, setShowsKeys] = useState(false);
  const isNarrow = useIsNarrow();
  const canCompare = !hasNoModelCalls(open.session);
  const [hasSearch, hasFindings, hasActions] = [
    useIsShown('search'),
    useIsShown('findings'),
    useIsShown('actions'),
  ];
  useShortcuts(open, { search: () => searchBox.current?.select(), showKeys: () => setShowsKeys(true) });

  return (
    <>
      <div className={styles.search} role="search" hidden={!hasSearch && !query}>
        <Input
          ref={searchBox}
          type="search"
          aria-label="Search messages and stored results, and trace a fact"
          placeholder="Search, or trace a fact"
          value={query}
          onChange={setSearch}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
        />
        {!query && <kbd aria-hidden>/</kbd>}
      </div>
      {hasFindings && <AnalysisButtons open={open} />}
      {hasActions && !isNarrow && canCompare && <CompareLink open={open} />}
      {hasActions && <ExportMenu open={open} />}
      {hasActions && (
        <MoreMenu open={open} hasCompare={isNarrow && canCompare} onKeys={() => setShowsKeys(true)} />
      )}
      {showsKeys && (
        <Modal title="Keys" onClose={() => setShowsKeys(false)}>
          <Facts facts={KEY_HELP} />
        </Modal>
      )}
    </>
  );
}
