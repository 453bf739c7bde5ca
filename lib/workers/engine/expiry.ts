import { expiryByHand } from '../../session/expiry';
import type { SessionEvent } from '../../session/events';
import { rememberSession, savedSession, storage, whileStopped } from './host';
import { summaryOf } from './saved-sessions';

export async function expireHandle(id: string, name: string): Promise<SessionEvent> {
  const stores = await storage();
  return whileStopped(id, 'This session is running. Try again when it has stopped.', async () => {
    const session = await savedSession(id);
    const event = expiryByHand(session, name);
    session.append(event);
    await stores.append(id, [event], summaryOf(session));
    rememberSession(id, session);
    return event;
  });
}
