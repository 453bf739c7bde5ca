import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { publicUrl } from '@/lib/agent/models/connection';
import {
  changeServer,
  confirmServer,
  useAgentSettings,
  type AllowedTool,
  type McpEntry,
} from '@/lib/state/agent-settings';
import { callEngine } from '@/lib/state/engine-calls';
import { randomId } from '@/lib/state/ids';
import { hasHiddenPart } from '@/lib/state/stored-address';
import { useKey } from '@/lib/state/keys';
import { plural } from '@/lib/core/text/format';
import { confirmFirst } from '../ui/confirm';
import { Button, IconButton, Switch, TextButton } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { AddressNotice, Card, Confirmation, KeyField, Section, TextField, useCheck } from './parts';
import styles from './settings.module.css';

const addServer = (): void =>
  useAgentSettings.setState(({ servers }) => ({ servers: [...servers, { id: randomId(), url: '' }] }));

const askToRemove = (id: string): void =>
  confirmFirst({
    question: 'Remove this server?',
    consequence:
      'Its address, its access token and the list of tools that you allowed are erased from this browser.',
    yes: 'Remove',
    onYes: () => changeServer(id, undefined),
  });

export function Servers(): ReactNode {
  const servers = useAgentSettings((state) => state.servers);
  return (
    <Section
      title="MCP servers"
      intro={
        <>
          Give a real model more <Term name="tool">tools</Term>, from a server that offers them through{' '}
          <Term name="mcp" detail="Spillway needs its Streamable HTTP transport.">
            MCP
          </Term>
          . You are asked before each call, unless you have allowed that tool. If you change a server’s
          address, you are asked again.
        </>
      }
    >
      {servers.map((entry) => (
        <ServerCard key={entry.id} entry={entry} />
      ))}
      <Toolbar>
        <Button onClick={addServer}>
          <Plus /> Add a server
        </Button>
      </Toolbar>
    </Section>
  );
}

function ServerCard({ entry: { id, url, isUnconfirmed } }: { entry: McpEntry }): ReactNode {
  const token = useKey(id, url);
  const [{ value: server, error, isPending }, list] = useCheck({ url, token }, (target) =>
    callEngine('testServer', target),
  );
  const allowed = useAgentSettings((state) => state.allowedTools).filter(({ serverId }) => serverId === id);
  return (
    <Card>
      <Toolbar aria-label="MCP server" onSubmit={list}>
        <TextField
          label="Server URL"
          type="url"
          required
          value={url}
          onChange={(typed) => changeServer(id, typed)}
        />
        <KeyField id={id} address={url} label="Access token" placeholder="if it needs one" />
        <Button type="submit" disabled={isPending || isUnconfirmed || hasHiddenPart(url)}>
          {isPending ? 'Connecting…' : 'List tools'}
        </Button>
        <IconButton quiet label="Remove this server" onClick={() => askToRemove(id)}>
          <Trash2 />
        </IconButton>
      </Toolbar>
      <AddressNotice id={id} address={url} noun="access token" />
      {isUnconfirmed && !hasHiddenPart(url) && (
        <Notice>
          An earlier version of Spillway stored this address without whatever followed a “?” in it, such as
          ?read_only=true. Add that part again or, if there was none,{' '}
          <TextButton onClick={() => confirmServer(id)}>confirm that the address is whole</TextButton>. Until
          then, Spillway will not call it.
        </Notice>
      )}
      <ErrorNotice error={error} />
      {server && (
        <>
          <Confirmation>
            {server.name} has {plural(server.tools.length, 'tool')}. Tick those that may run without asking.
          </Confirmation>
          <div className={styles.tools}>
            {server.tools.map(({ name, description }) => (
              <AllowSwitch key={name} serverId={id} tool={name} label={name} title={description} />
            ))}
          </div>
        </>
      )}
      {allowed.length > 0 && (
        <div className={styles.tools} role="group" aria-label="Allowed without asking">
          {allowed.map((each) => (
            <AllowSwitch
              key={each.tool}
              {...each}
              label={`${each.tool} at ${publicUrl(url)} runs without asking`}
            />
          ))}
        </div>
      )}
    </Card>
  );
}

function AllowSwitch({
  serverId,
  tool,
  label,
  title,
}: AllowedTool & { label: string; title?: string }): ReactNode {
  const allowed = useAgentSettings((state) => state.allowedTools);
  const others = allowed.filter((other) => other.serverId !== serverId || other.tool !== tool);
  return (
    <Switch
      label={label}
      title={title}
      checked={others.length < allowed.length}
      onChange={(checked) =>
        useAgentSettings.setState({ allowedTools: checked ? [...others, { serverId, tool }] : others })
      }
    />
  );
}
