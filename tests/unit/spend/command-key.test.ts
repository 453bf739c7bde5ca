import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mcpServerOf } from '@/lib/analysis/mcp-server';
import { commandKey } from '@/lib/analysis/shell/command-key';
import { shellCommandOf } from '@/lib/analysis/shell/shell-call';

describe('a command’s key', () => {
  it.each([
    ['cd app && kubectl get pods -n x', 'kubectl get'],
    ['gh api repos/a/b/pulls/1 -f body="x; y | z"', 'gh api'],
    ['cat x.txt', 'cat'],
    ['# reply to it\ngh api x', 'gh api'],
    ['CI=1 TOKEN="a b" sudo -u deploy timeout -k 5 30s time npm test 2>&1 | tail -5', 'npm test'],
    ['env -u HOME A=1 /usr/local/bin/git -C /srv/app -c a=b --no-pager log -3', 'git log'],
    ['env', 'env'],
    ['command -v node', 'command'],
    ['echo a | xargs -I {} -n1 grep -l x {}', 'grep'],
    ['for f in $(ls a; ls b); do\n  echo "$f"; go vet "$f"\ndone', 'go vet'],
    ['while read -r id; do gh api "x/$id"; done < ids', 'gh api'],
    ['if [ -f a ]; then cargo +nightly build; fi', 'cargo build'],
    ['(cd web; pnpm --filter site test:unit) || true', 'pnpm test:unit'],
    ["cat > a.py <<'EOF'\nrm -rf it's\nEOF\npython3 a.py", 'python3'],
    ['cat <<EOF > a.txt\nhello\nEOF', 'cat'],
    ["git commit -m \"$(cat <<'EOF'\nIt's done (really\nEOF\n)\" && git push", 'git commit'],
    ['npm run build > build.log 2>&1; tail build.log', 'npm run build'],
    ["/bin/zsh -lc 'cd x && rg -n foo'", 'rg'],
    ['powershell.exe -Command Get-ChildItem -Recurse', 'Get-ChildItem'],
    ['kubectl -n prod --context=eu describe pod a', 'kubectl describe'],
    ['docker \\\n  compose up', 'docker compose'],
    ['python -u -m pytest tests/a.py', 'python -m pytest'],
    ['.venv/bin/python3.12 -c "print(1)"', 'python3.12'],
    ['npx -y vitest@4 run a.test.ts', 'npx vitest'],
    ['uv run --with x pytest -q', 'uv run pytest'],
    ['./gradlew :app:x test', 'gradlew test'],
    ['make -C build test', 'make test'],
    ['out=$(aws --profile a s3 ls); echo "$out"', 'aws s3'],
    ['retry() { curl x; }; retry', 'curl'],
    ['cd app && echo done', 'echo'],
    ['constructor x', 'constructor'],
    ['', '(other)'],
  ])('of %j is %j', (script, key) => expect(commandKey(script)).toBe(key));

  it.each([
    './acme.sh --fast',
    'scripts/acme',
    'bash acme.sh',
    'python acme.py',
    'python -m acme.main',
    'node acme',
    'make acme',
    'kubectl --password acme get pods',
    'git --unknown acme other',
    'sudo --prompt acme ls',
    'npx ./acme.js',
    'npx @acme/tool',
    'bun run acme.ts',
    'uv run acme.py',
    'ssh acme uptime',
    '$acme run',
    'sk-acme-4f9aB27c81d3',
    'case $x in\n acme) ls;;\nesac',
    'names=(acme other); ls',
    'diff <(acme) b',
    '> acme ls',
    'echo "never closed; acme',
  ])('of %j leaves out the private word', (script) => expect(commandKey(script)).not.toContain('acme'));

  it('is a short line, whatever the text', () => {
    const pieces = fc.constantFrom(...'\'"`$(){}<>|&;#\\\n =', '<<', 'EOF', 'git ', 'bash -c ', 'sudo ', 'x');
    const scripts = fc.array(pieces, { maxLength: 40 }).map((each) => each.join(''));
    const check = (script) => expect(commandKey(script)).toMatch(/^.{1,80}$/);
    fc.assert(
      fc.property(scripts, (script) => void check(script)),
      { seed: 1, numRuns: 2000 },
    );
  });
});

it.each([
  ['Bash', '{"command":"git status"}', 'git status'],
  ['shell', { command: ['bash', '-lc', "cd 'a b' && git diff"] }, 'git diff'],
  ['local_shell', { action: { command: ['git', 'log'] } }, 'git log'],
  ['exec_command', '{"cmd":"go test ./..."}', 'go test'],
  ['run_shell_command', { command: 'ls' }, 'ls'],
  ['run_commands', { commands: ['cd a', 'npm ci'] }, 'npm ci'],
  ['bash_command', { keystrokes: 'make\n' }, 'make'],
  ['str_replace_editor', { command: 'view' }, undefined],
  ['exec', 'const secret = 1', undefined],
  ['exec', String.raw`text((await tools.exec_command({"cmd":"cd \"a b\"\nnpm ci"})).output)`, 'npm ci'],
  ['exec', 'for (const n of ids) text(await tools.exec_command({ cmd: `gh api issues/${n}` }))', 'gh api'],
])('finds the command in a call to %s', (tool, input, key) => {
  const script = shellCommandOf(tool, input);
  expect(script && commandKey(script)).toBe(key);
});

it('names the MCP server of a tool', () => {
  const tools = ['mcp__claude_ai_Linear__get_issue', 'mcp__github', 'mcp_sentry_find_issues', 'Bash'];
  expect(tools.map(mcpServerOf)).toEqual(['claude_ai_Linear', 'github', 'sentry', undefined]);
});
