import { READY_SETTINGS, type ReadySettings } from '../connection';
import { isListening } from '../test-connection';
import { isSmall, SERVER_APIS } from './look-up';
import { asking } from './server-api';

const PROBE_MS = 5000;

export interface FoundModel {
  id: string;
  /** What the server gives it, if it is loaded or its settings say. */
  windowTokens?: number;
  isSmall: boolean;
}

export interface FoundServer {
  name: string;
  baseUrl: string;
  models: FoundModel[];
  /** Why it has no models to offer, and what to do about that. */
  problem?: string;
}

const LOCAL = READY_SETTINGS.filter(({ name }) => name in SERVER_APIS);
/** Older builds of llama.cpp listen on port 8080. */
const USUAL_PLACES = LOCAL.flatMap((place) =>
  place.name === 'llama.cpp' ? [place, { ...place, baseUrl: 'http://localhost:8080/v1' }] : place,
);

/** Asks at each server's usual address on this computer. Call it only when the user asks to. */
export async function findLocalServers(
  places: readonly ReadySettings[] = USUAL_PLACES,
): Promise<FoundServer[]> {
  return (await Promise.all(places.map(serverAt))).flatMap((server) => server ?? []);
}

async function serverAt(place: ReadySettings): Promise<FoundServer | undefined> {
  const { baseUrl } = place;
  if (!(await isListening(baseUrl))) return undefined;
  const ask = asking({ baseUrl, query: '', apiKey: '' });
  // People move one server to another's port, so that their programs need no change.
  for (const name of new Set([place.name, ...Object.keys(SERVER_APIS)])) {
    const listed = await SERVER_APIS[name].list(ask);
    if (!listed) continue;
    const models = listed.map((model) => ({
      id: model.id,
      windowTokens: model.window?.tokens,
      isSmall: isSmall(model),
    }));
    const problem = `${name} is running, but has no model that can chat. Download one in ${name}, and look again.`;
    return { name, baseUrl, models, ...(models.length === 0 && { problem }) };
  }
  const problem = await whyUnlisted(place);
  return problem ? { name: place.name, baseUrl, models: [], problem } : undefined;
}

/** Undefined if what listens there is plainly another program. */
async function whyUnlisted({ name, baseUrl, corsFix }: ReadySettings): Promise<string | undefined> {
  const server = `A server at ${new URL(baseUrl).host}`;
  const page = (globalThis.location as Location | undefined)?.origin;
  try {
    const { status } = await fetch(`${baseUrl}/models`, {
      redirect: 'manual',
      signal: AbortSignal.timeout(PROBE_MS),
    });
    if (status === 503)
      return `${server} is not ready. If it is ${name} loading a model, look again in a moment.`;
    return status === 401
      ? `${server} wants a key. If it is ${name}, add it by hand, with its key.`
      : undefined;
  } catch {
    return (
      page &&
      `${server} does not let this page call it. Browsers need a server's permission for that, which is called ` +
        `CORS. If it is ${name}, here is how to give it. ${corsFix(page)}`
    );
  }
}
