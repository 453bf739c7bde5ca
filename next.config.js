import { hashSources } from './scripts/support/build.js';

// Set by `buildApp`.
const { name = 'out', basePath = '', isCached = true } = JSON.parse(process.env.SPILLWAY_EXPORT ?? '{}');
const isBuild = process.env.NODE_ENV === 'production';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  // In an export, this names where the site goes.
  ...(name !== 'out' && { distDir: name }),
  basePath,
  trailingSlash: true,
  // Or `npm run dev` writes an AGENTS.md into the project.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    turbopackFileSystemCacheForBuild: isCached,
    // The server's code runs once, to prerender, and is not shipped.
    serverMinification: false,
    turbopackSourceMaps: !isBuild,
    turbopackInputSourceMaps: !isBuild,
  },
  env: {
    SPILLWAY_BASE_PATH: basePath,
    // Saved runs of a comparison are reused only by the code that made them. In development that has no one hash.
    SPILLWAY_SOURCES: isBuild ? hashSources() : '',
  },
  // `npm test` checks types; doing so again would only slow every build down.
  typescript: { ignoreBuildErrors: true },
};
