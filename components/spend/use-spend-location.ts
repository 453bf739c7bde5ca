import { useEffect, useMemo, useState } from 'react';
import { pushAddress, rewriteAddress, useAddressParams } from '@/lib/state/address';
import { parseSpend, spendUrl, type SpendLocation } from '@/lib/state/spend-location';

export interface Navigator {
  location: SpendLocation;
  /** Changes the view, as a step that Back undoes. */
  go(change: SpendLocation): void;
  /** Changes it in place, as for sorting or typing. */
  adjust(change: SpendLocation): void;
}

/** The view is in the address. It is held here too, since the router reports a change late. */
export function useSpendLocation(): Navigator {
  const params = useAddressParams();
  const [search, setSearch] = useState(String(params));
  useEffect(() => setSearch(window.location.search), [params]);
  return useMemo(() => {
    const location = parseSpend(new URLSearchParams(search));
    const changeBy = (write: (path: string) => void) => (change: SpendLocation) => {
      write(spendUrl({ ...location, page: undefined, ...change }));
      setSearch(window.location.search);
    };
    return { location, go: changeBy(pushAddress), adjust: changeBy(rewriteAddress) };
  }, [search]);
}
