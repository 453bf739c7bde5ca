import { createContext, use } from 'react';
import type { Feature } from '@/lib/demo/lessons/features';

/** The parts of the workbench that a lesson has not taught yet. Anywhere else, there are none. */
export const Concealed = createContext<readonly Feature[]>([]);

export const useIsShown = (feature: Feature): boolean => !use(Concealed).includes(feature);
