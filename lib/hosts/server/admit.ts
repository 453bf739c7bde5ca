import type { IncomingMessage, ServerResponse } from 'node:http';
import { reply } from './http-server';
import { isOwnUser } from './peer';

/** A browser says where a request comes from. A program that is not a browser says nothing, and is judged by its user. */
function isOwnPage({ headers }: IncomingMessage): boolean {
  const { host, origin = `http://${host}`, 'sec-fetch-site': site = 'none' } = headers;
  return origin === `http://${host}` && (site === 'same-origin' || site === 'none');
}

/** Whether a request may read the user's sessions. One that may not is answered with the reason. */
export async function admit(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
  response.setHeader('Cache-Control', 'no-store');
  if (request.method !== 'GET')
    reply(response.setHeader('Allow', 'GET'), 405, 'The store can only be read here.');
  else if (!isOwnPage(request)) reply(response, 403, 'Only Spillway’s own pages may read the store.');
  else if (!(await isOwnUser(request.socket)))
    reply(response, 403, 'This Spillway was started by another user, and only they may read its store.');
  else return true;
  return false;
}
