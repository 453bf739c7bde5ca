import type { EmbeddingsEndpoint, EmbeddingsSource } from '../agent/embedder';
import { IN_BROWSER, publicUrl, type ModelConnection } from '../agent/models/connection';
import { BUILT_IN } from '../core/session/model-names';
import { InputError } from '../core/text/errors';
import type { AgentSpec } from '../hosts/workers/protocol';
import { keyFor, setKey, useKeys } from './keys';
import { localSettings } from './local-settings';
import { usePriceSettings } from './price-settings';
import { hasHiddenPart, originOf, withKeysHidden } from './stored-address';
import { modelChoices, useStoredModels } from './stored-models';

export const EMBEDDINGS_KEY = 'embeddings';

export type ModelEntry = Omit<ModelConnection, 'apiKey'> & { id: string };

export interface McpEntry {
  id: string;
  url: string;
  /** Release 0.1.0 may have stored this address without its query, and the user has not yet confirmed it. */
  isUnconfirmed?: boolean;
}

export interface AllowedTool {
  /** The id of its server's entry. */
  serverId: string;
  tool: string;
}

interface AgentSettings {
  models: ModelEntry[];
  embeddings: Omit<EmbeddingsEndpoint, 'apiKey'>;
  /** 'keywords', 'server', or the id of an embeddings model in this browser. Absent until the user chooses. */
  searchWith?: string;
  servers: McpEntry[];
  allowedTools: AllowedTool[];
  caps: { tokens?: number; costUsd?: number };
  /** Absent from the settings of release 0.1.0, which is how those are recognised. */
  marksHiddenParts: true;
}

/** An address may contain a key, so such parts are stored only if the user has chosen to remember keys. */
export const useAgentSettings = localSettings<AgentSettings>(
  'settings',
  {
    models: [],
    embeddings: { baseUrl: '', model: '' },
    servers: [],
    allowedTools: [],
    caps: {},
    marksHiddenParts: true,
  },
  (settings) => (useKeys.getState().remembers ? settings : withAddresses(settings, withKeysHidden)),
  (stored, own) =>
    withAddresses(
      stored.marksHiddenParts ? { ...own, ...stored } : upgraded({ ...own, ...stored }),
      (address, id) => {
        // The stored address may have hidden parts. If this tab has the whole of the same address, keep that.
        const typed = addressOf(own, id);
        return withKeysHidden(typed) === address ? typed : address;
      },
    ),
);

// Writes the addresses again, with or without what may be secret in them.
useKeys.subscribe((now, before) => now.remembers !== before.remembers && useAgentSettings.setState({}));

// The first release did not record which server a key was for.
for (const [id, key] of Object.entries(useKeys.getState().keys)) {
  if (!(id in useKeys.getState().origins)) setKey(id, key, addressOf(useAgentSettings.getState(), id));
}

function addressOf({ models, embeddings, servers }: AgentSettings, id: string): string {
  if (id === EMBEDDINGS_KEY) return embeddings.baseUrl;
  return (
    models.find((model) => model.id === id)?.baseUrl ?? servers.find((each) => each.id === id)?.url ?? ''
  );
}

function withAddresses(
  settings: AgentSettings,
  change: (address: string, id: string) => string,
): AgentSettings {
  const { models, embeddings, servers } = settings;
  return {
    ...settings,
    models: models.map((model) => ({ ...model, baseUrl: change(model.baseUrl, model.id) })),
    embeddings: { ...embeddings, baseUrl: change(embeddings.baseUrl, EMBEDDINGS_KEY) },
    servers: servers.map((server) => ({ ...server, url: change(server.url, server.id) })),
  };
}

/** Migrates settings from 0.1.0, which dropped queries unless keys were remembered, and allowed tools by address. */
function upgraded(settings: AgentSettings): AgentSettings {
  const { remembers } = useKeys.getState();
  const allowed = settings.allowedTools as { address?: string; tool: string }[];
  return {
    ...settings,
    servers: settings.servers.map((server) =>
      remembers || !server.url ? server : { ...server, isUnconfirmed: true },
    ),
    allowedTools: settings.servers.flatMap(({ id, url }) =>
      allowed.filter(({ address }) => address === publicUrl(url)).map(({ tool }) => ({ serverId: id, tool })),
    ),
  };
}

/** Changes a server's address, or removes the server. Either way, its tools must be allowed again. */
export function changeServer(id: string, url: string | undefined): void {
  if (url === undefined) setKey(id, '');
  useAgentSettings.setState(({ servers, allowedTools }) => ({
    servers: servers.flatMap((server) => (server.id !== id ? server : url === undefined ? [] : { id, url })),
    allowedTools: allowedTools.filter(({ serverId }) => serverId !== id),
  }));
}

export const confirmServer = (id: string): void =>
  useAgentSettings.setState(({ servers }) => ({
    servers: servers.map((server) => (server.id === id ? { id, url: server.url } : server)),
  }));

const connectionOf = ({ id, ...connection }: ModelEntry): ModelConnection => ({
  ...connection,
  apiKey: keyFor(id, connection.baseUrl),
});

/** What searches rank with. Until the user chooses, that is the server if one is filled in, or else a stored model. */
export function searchChoice(): string {
  const { searchWith, embeddings } = useAgentSettings.getState();
  if (searchWith === 'server' || (!searchWith && embeddings.baseUrl && embeddings.model)) return 'server';
  // If the chosen model is gone, the passages must not go to the server instead.
  const model = modelChoices('embeddings').find(({ id, isReady }) => isReady && id === (searchWith ?? id));
  return model?.id ?? 'keywords';
}

export function embeddingsSource(): EmbeddingsSource | undefined {
  const choice = searchChoice();
  const stored = modelChoices('embeddings').find(({ id }) => id === choice);
  if (stored) return { file: stored.id, model: stored.name, baseUrl: IN_BROWSER };
  const { embeddings } = useAgentSettings.getState();
  return choice === 'server' && embeddings.baseUrl && embeddings.model
    ? { ...embeddings, apiKey: keyFor(EMBEDDINGS_KEY, embeddings.baseUrl) }
    : undefined;
}

/** Throws if an address was stored with a part missing, since calling it might reach the wrong endpoint. */
export function requireWholeAddresses({
  connection,
  embeddings,
  servers = [],
}: Partial<AgentSpec> = {}): void {
  const addresses = [
    ["The model's address", connection?.baseUrl],
    ['The embeddings address', embeddings?.baseUrl],
    ...servers.map(({ url }) => [`The address of the MCP server ${originOf(url)}`.trim(), url]),
  ];
  const [lacking] = addresses.find(([, address = '']) => hasHiddenPart(address)) ?? [];
  if (lacking) {
    throw new InputError(
      `${lacking} has a part that looked like a key, which this browser did not store. Type the whole address again in Settings.`,
    );
  }
  const unconfirmed = useAgentSettings
    .getState()
    .servers.find(({ id, isUnconfirmed }) => isUnconfirmed && servers.some((server) => server.id === id));
  if (unconfirmed) {
    throw new InputError(
      `An earlier version of Spillway may have dropped the end of the MCP server's address, ${publicUrl(unconfirmed.url)}. Check it in Settings, and confirm it there.`,
    );
  }
}

let lastChoice: string | undefined;

/** A session records its model's name and no address, so of several entries the one last used comes first. */
export const entriesForModel = (models: ModelEntry[], name: string | null | undefined): ModelEntry[] =>
  models
    .filter(({ model }) => model === name)
    .sort((a, b) => Number(b.id === lastChoice) - Number(a.id === lastChoice));

export const isUsable = ({ model, baseUrl }: ModelEntry): boolean => !!model && URL.canParse(baseUrl);

/** The first model in the settings that has a name and a valid address. */
export const serverModelChoice = (): string | undefined =>
  useAgentSettings.getState().models.find(isUsable)?.id;

/** A language model that is ready, the free one first, or else the default one to download. */
export const realModelChoice = (): string =>
  modelChoices('chat').find(({ isReady }) => isReady)?.id ??
  serverModelChoice() ??
  modelChoices('chat')[0].id;

/** The models that run in the browser, in the same form as those in the settings. */
const browserEntries = (): ModelEntry[] =>
  modelChoices('chat').map(({ id, name }) => ({
    id,
    provider: 'openai-compatible',
    baseUrl: IN_BROWSER,
    model: name,
  }));

const allEntries = (): ModelEntry[] => [
  ...useAgentSettings.getState().models.filter(isUsable),
  ...browserEntries(),
];

/** Redraws the caller when the models change, and gives a choice back only while it is one of them. */
export function useKnownChoice(choose: () => string | undefined): string | undefined {
  useAgentSettings((state) => state.models);
  useStoredModels((state) => state.files);
  const choice = choose();
  return choice === BUILT_IN ? choice : allEntries().find(({ id }) => id === choice)?.id;
}

export const isFreeChoice = (choice: string): boolean =>
  choice === BUILT_IN || browserEntries().some(({ id }) => id === choice);

/** The name that a session's log gives to a choice. */
export const modelNameOf = (choice: string): string =>
  allEntries().find(({ id }) => id === choice)?.model ?? BUILT_IN;

/** The choice for a model that a session ran with, if it is still in the settings or in this browser. */
export function choiceForModel(name: string | null | undefined): string | undefined {
  if (name === BUILT_IN) return BUILT_IN;
  return entriesForModel([...useAgentSettings.getState().models, ...browserEntries()], name)[0]?.id;
}

/** What a run with the chosen model needs. The built-in agent needs nothing, and so reaches no server. */
export function agentFor(choice: string): AgentSpec | undefined {
  if (choice === BUILT_IN) return undefined;
  const { models, servers, caps } = useAgentSettings.getState();
  const entry = [...models, ...browserEntries()].find(({ id }) => id === choice);
  if (!entry) throw new InputError('That model is no longer in the settings.');
  lastChoice = choice;
  return {
    connection: connectionOf(entry),
    ...(isFreeChoice(choice) && { modelFile: choice }),
    embeddings: embeddingsSource(),
    servers: servers.filter(({ url }) => url).map(({ id, url }) => ({ id, url, token: keyFor(id, url) })),
    caps,
    prices: usePriceSettings.getState().table ?? undefined,
  };
}

/** Asks the user to download the agent's model, if it needs that. False if they decline. */
export const ensureAgent = async (agent: AgentSpec | undefined): Promise<boolean> =>
  !agent?.modelFile || (await import('./model-downloads')).ensureModel(agent.modelFile);

/** Throws unless a run with this agent can start. */
export async function requireAgent(agent: AgentSpec | undefined): Promise<void> {
  requireWholeAddresses(agent);
  if (!(await ensureAgent(agent)))
    throw new InputError(`${agent?.connection.model} was not downloaded, so nothing was run.`);
}
