import { Suspense, type ComponentType, type ReactNode } from 'react';

/**
 * For a page that reads its address's parameters, which Next.js allows only inside a `Suspense`. The router scrolls to
 * the top of a new page once that has a box. Without the `div` it would wait, and do so at the next change of address.
 */
export const suspended = (Page: ComponentType) => (): ReactNode => (
  <div>
    <Suspense>
      <Page />
    </Suspense>
  </div>
);
