# Publishes the app on GitHub Pages. docs/hosting.md has the steps.
name: Publish on GitHub Pages

# Only by hand, from the Actions tab, so that no push or fork publishes anything.
on: workflow_dispatch

permissions: {}

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      # Fails if Pages is switched off for the repository, and does not switch it on.
      - id: site
        uses: actions/configure-pages@v6
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci
      - run: npm run export -- "$BASE_PATH/"
        env:
          # "/NAME" for a project's site, and empty for a site at the root of its domain.
          BASE_PATH: ${{ steps.site.outputs.base_path }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - id: published
        uses: actions/deploy-pages@v5
