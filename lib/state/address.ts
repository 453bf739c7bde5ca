import { useSearchParams } from 'next/navigation';
import { useLayoutEffect } from 'react';
import { withBasePath } from './base-path';
import { navigation } from './navigation';

/** Addresses that we have written and Next's router has not yet reported, oldest first. */
let unreported: string[] = [];
const forgetRewrites = (): void => void (unreported = []);

/** Changes the address with no new entry in the history. The page must read it with `useAddressParams`. */
export function rewriteAddress(path: string): void {
  // The router cancels a pending navigation if it notices a rewrite. Passing its own state back hides this one.
  if (navigation.isPending) return history.replaceState(history.state, '', withBasePath(path));
  history.replaceState(null, '', withBasePath(path));
  unreported.push(location.href);
}

/** As `rewriteAddress`, but with a new entry in the history, so that Back undoes it. */
export function pushAddress(path: string): void {
  history.pushState(null, '', withBasePath(path));
  unreported.push(location.href);
}

/**
 * The address's parameters, as the router last reported them. The router reports our rewrites late, and writes each to
 * the address again, even over a newer one. This restores the newest before any effect mistakes the old one for a
 * navigation by the user.
 */
export function useAddressParams(): URLSearchParams {
  const params = useSearchParams();
  useLayoutEffect(() => {
    const reported = unreported.lastIndexOf(location.href);
    if (reported < 0) navigation.isPending = false;
    unreported = reported < 0 ? [] : unreported.slice(reported + 1);
    // Passing the router's own state back stops it from reporting this write too.
    if (unreported.length > 0) history.replaceState(history.state, '', unreported.at(-1));
  }, [params]);
  useLayoutEffect(() => {
    // The Back button may lead to an address that we wrote earlier. That is a real navigation, not a late report.
    addEventListener('popstate', forgetRewrites, { capture: true });
    return () => {
      removeEventListener('popstate', forgetRewrites, { capture: true });
      forgetRewrites();
    };
  }, []);
  return params;
}
