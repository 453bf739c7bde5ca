import { useSearchParams } from 'next/navigation';
import { useLayoutEffect } from 'react';
import { withBasePath } from './base-path';
import { navigation } from './navigation';

/** Our rewrites that the router has yet to report, oldest first. */
let unreported: string[] = [];
const forgetRewrites = (): void => void (unreported = []);

/** Changes the address with no new entry in the history. The page must read it with `useAddressParams`. */
export function rewriteAddress(path: string): void {
  // A router that hears of a rewrite gives up the link that it is following. With its own state, it does not hear.
  if (navigation.isPending) return history.replaceState(history.state, '', withBasePath(path));
  history.replaceState(null, '', withBasePath(path));
  unreported.push(location.href);
}

/**
 * Changes whenever the router reports an address. It reports a rewrite late, and writes it again as it does so, even
 * over a newer one. That is put right here, before any effect can take the old address for a move by the user.
 */
export function useAddressParams(): URLSearchParams {
  const params = useSearchParams();
  useLayoutEffect(() => {
    const reported = unreported.lastIndexOf(location.href);
    if (reported < 0) navigation.isPending = false;
    unreported = reported < 0 ? [] : unreported.slice(reported + 1);
    // With the router's own state, so that it does not report this too.
    if (unreported.length > 0) history.replaceState(history.state, '', unreported.at(-1));
  }, [params]);
  useLayoutEffect(() => {
    // Back may lead to an address that we once wrote, and must not pass for a late report of it.
    addEventListener('popstate', forgetRewrites, { capture: true });
    return () => {
      removeEventListener('popstate', forgetRewrites, { capture: true });
      forgetRewrites();
    };
  }, []);
  return params;
}
