import {
  CATALOGUE,
  catalogueModel,
  type ModelFacts,
  type ModelKind,
} from '../agent/models/browser/catalogue';
import { localSettings } from './local-settings';

export interface ModelChoice extends ModelFacts {
  /** How many of its bytes are in this browser. */
  received: number;
  isReady: boolean;
}

/**
 * A copy of the list of model files, which `model-downloads.ts` keeps up to date. Unlike the database, it can be read
 * at once, and other tabs see it change.
 */
export const useStoredModels = localSettings<{ files: ModelChoice[] }>('models', { files: [] });

/** The catalogue's models of one kind, then those from the user's disk. */
export function modelChoices(kind: ModelKind, files = useStoredModels.getState().files): ModelChoice[] {
  const offered = CATALOGUE.map(
    (model) => files.find(({ id }) => id === model.id) ?? { ...model, received: 0, isReady: false },
  );
  return [...offered, ...files.filter(({ id }) => !catalogueModel(id))].filter((each) => each.kind === kind);
}
