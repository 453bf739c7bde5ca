import { createContext } from 'react';

/** The way back to the overview, for a pane that shows a selection in its place. */
export const PaneBack = createContext<(() => void) | undefined>(undefined);
