import { startRoomServer } from '../../server/room-server';
import { note, print, printJson, type OutputOptions } from '../terminal';

interface HostOptions extends OutputOptions {
  port: number;
  address?: string;
}

export async function host(app: string, { port, address, json }: HostOptions): Promise<void> {
  const places = await startRoomServer(app, port, address);
  if (json) printJson({ urls: places.map(({ url }) => url) });
  else if (places.length === 1) {
    note('Others on your network can type this address into a browser:');
    print(places[0].url);
  } else {
    note('This computer is on several networks. Others can type the address for the one that they are on:');
    for (const { url, network } of places) print(`${url}  (${network})`);
  }
  note('They get only the app. Your sessions, files and keys are not served. Press Ctrl-C to stop.');
}
