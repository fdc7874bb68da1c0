name: Monthly

# Nothing is pinned or cached, so this meets the newest libraries. It has a file of its own because GitHub switches
# off a scheduled workflow after 60 days without a commit.
on:
  schedule:
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml
