import type { ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { formatBytes } from '@/lib/core/text/format';
import { isUsable, useAgentSettings, type ModelEntry } from '@/lib/state/agent-settings';
import { modelChoices, useStoredModels } from '@/lib/state/stored-models';
import { Field, Select } from '../ui/controls';

interface ModelPickerProps {
  /** The built-in agent's id, a browser model's, or that of an entry in the settings. */
  value: string;
  /** Leaves out the models on servers, which may cost money. */
  isFreeOnly?: boolean;
  onChange(choice: string): void;
}

/** Choosing a model downloads nothing. The user is asked about that when a run needs it. */
export function ModelPicker({ value, isFreeOnly, onChange }: ModelPickerProps): ReactNode {
  const inBrowser = modelChoices(
    'chat',
    useStoredModels((state) => state.files),
  );
  const onServers = useAgentSettings((state) => state.models).filter(isUsable);
  return (
    <Field label="Model">
      <Select style={{ width: 130 }} value={value} onChange={onChange}>
        <optgroup label="Fixed rules, not a language model">
          <option value={BUILT_IN}>Built-in agent</option>
        </optgroup>
        <optgroup label="A real model in this browser, free">
          {inBrowser.map(({ id, name, bytes, isReady }) => (
            <option key={id} value={id}>
              {isReady ? name : `${name} (a download of ${formatBytes(bytes)})`}
            </option>
          ))}
        </optgroup>
        {!isFreeOnly && onServers.length > 0 && (
          <optgroup label="Your models on servers">
            {onServers.map((entry) => (
              <option key={entry.id} value={entry.id}>
                {labelOf(entry, onServers)}
              </option>
            ))}
          </optgroup>
        )}
      </Select>
    </Field>
  );
}

function labelOf({ id, model, baseUrl }: ModelEntry, all: ModelEntry[]): string {
  const hasNamesake = all.some((other) => other.id !== id && other.model === model);
  return hasNamesake ? `${model} at ${new URL(baseUrl).host}` : model;
}
