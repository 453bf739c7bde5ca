import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { pushAddress, rewriteAddress, useAddressParams } from '@/lib/state/address';
import { withBasePath } from '@/lib/state/base-path';
import {
  compareUrl,
  parseCompareSource,
  parseCompareView,
  type CompareSource,
  type CompareView,
} from '@/lib/state/compare-location';
import { messageOf } from '@/lib/core/text/errors';

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_DELAY_MS = 250;

export interface CompareAddress {
  /** The same object for as long as the address names the same sessions. */
  source?: CompareSource;
  error?: string;
  view: CompareView;
  setSource(source: CompareSource): void;
  changeView(changes: CompareView): void;
  /** The same, with a new entry in the history, so that the browser's Back undoes it. */
  goToView(changes: CompareView): void;
}

/** The link in a standard form, without the step or slide, so that changing those never reloads the sessions. */
function linkOf(params: URLSearchParams): { link?: string; error?: string } {
  try {
    const source = parseCompareSource(params);
    return { link: source && compareUrl(source) };
  } catch (fault) {
    return { error: messageOf(fault) };
  }
}

/** Reads the comparison from the address. The view is held in state, and written to it after a delay. */
export function useCompareAddress(): CompareAddress {
  const params = useAddressParams();
  const { link, error } = linkOf(params);
  const source = useMemo(
    () => (link ? parseCompareSource(new URLSearchParams(link.split('?')[1])) : undefined),
    [link],
  );

  const [view, setView] = useState(() => parseCompareView(params));
  const rewritten = useRef<string>(undefined);
  useEffect(() => {
    if (location.search === rewritten.current) return;
    rewritten.current = undefined;
    const linked = parseCompareView(new URLSearchParams(location.search));
    // Earlier entries in the history lack a spend that was typed later, and Back must not lose it.
    setView(({ spend }) => ({ ...linked, spend: spend ?? linked.spend }));
  }, [params]);

  useEffect(() => {
    const address = location.href;
    const timer = setTimeout(() => {
      if (!source || location.href !== address) return;
      rewriteAddress(compareUrl(source, view));
      rewritten.current = location.search;
    }, REWRITE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [source, view]);

  return {
    source,
    error,
    view,
    setSource(next) {
      rewritten.current = undefined;
      history.pushState(null, '', withBasePath(compareUrl(next, { volume: view.volume })));
    },
    goToView(changes) {
      const next = { ...view, ...changes };
      if (!source || compareUrl(source, next) === compareUrl(source, view)) return;
      setView(next);
      pushAddress(compareUrl(source, next));
      rewritten.current = location.search;
    },
    changeView: useCallback((changes) => setView((current) => ({ ...current, ...changes })), []),
  };
}
