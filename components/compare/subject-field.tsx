import type { ReactNode } from 'react';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import type { SavedSession } from '@/lib/core/session/session-store';
import {
  FEWEST_LANES,
  scenarioComparison,
  whatIfComparison,
  type CompareSource,
} from '@/lib/state/compare-location';
import { clip } from '@/lib/core/text/strings';
import { Field, Select } from '../ui/controls';

const WIDTH = 208;

const sessionLabel = ({ summary }: SavedSession): string => `${clip(summary.title, 48)} (${summary.detail})`;

export const newestSessions = (saved: readonly SavedSession[]): CompareSource => ({
  type: 'saved',
  ids: saved.slice(0, FEWEST_LANES).map(({ id }) => id),
});

function valueOf(source: CompareSource): string {
  if (source.type === 'saved') return source.type;
  return `${source.type} ${source.type === 'scenario' ? source.scenario : source.id}`;
}

interface SubjectFieldProps {
  source: CompareSource;
  saved: readonly SavedSession[];
  onChange(source: CompareSource): void;
}

export function SubjectField({ source, saved, onChange }: SubjectFieldProps): ReactNode {
  const groups: [string, [string, CompareSource][]][] = [
    [
      'A test task, under several policies',
      SCENARIO_CARDS.map(({ id, title }) => [title, scenarioComparison(id)]),
    ],
    [
      'A saved session, replayed under other policies',
      saved.map((each) => [sessionLabel(each), whatIfComparison(each.id)]),
    ],
    ['Sessions as they are', saved.length < FEWEST_LANES ? [] : [['Saved sessions', newestSessions(saved)]]],
  ];
  const choices = new Map(groups.flatMap(([, options]) => options).map(([, each]) => [valueOf(each), each]));
  function choose(next: CompareSource): void {
    // Keep the policies that the user chose, but not a scenario's default pair.
    const isOwnContrast =
      source.type === 'scenario' &&
      `${source.policies}` === `${scenarioComparison(source.scenario).policies}`;
    const keepsPolicies = next.type !== 'saved' && source.type === next.type && !isOwnContrast;
    const chosen = keepsPolicies ? { ...next, policies: source.policies } : next;
    onChange(
      chosen.type === 'scenario' && source.type === 'scenario' ? { ...chosen, model: source.model } : chosen,
    );
  }
  return (
    <Field label="Compare">
      <Select
        style={{ width: WIDTH }}
        value={valueOf(source)}
        onChange={(value) => choose(choices.get(value) ?? source)}
      >
        {!choices.has(valueOf(source)) && <option value={valueOf(source)}>Choose…</option>}
        {groups
          .filter(([, options]) => options.length > 0)
          .map(([label, options]) => (
            <optgroup key={label} label={label}>
              {options.map(([name, each]) => (
                <option key={valueOf(each)} value={valueOf(each)}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
      </Select>
    </Field>
  );
}

interface SessionFieldProps {
  id: string;
  saved: readonly SavedSession[];
  onChange(id: string): void;
}

export function SessionField({ id, saved, onChange }: SessionFieldProps): ReactNode {
  return (
    <Field label="Session">
      <Select
        style={{ width: WIDTH }}
        value={id}
        options={saved.map((each) => [each.id, sessionLabel(each)])}
        onChange={onChange}
      >
        {!saved.some((each) => each.id === id) && <option value={id}>Choose…</option>}
      </Select>
    </Field>
  );
}
