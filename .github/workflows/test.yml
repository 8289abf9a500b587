name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run

  install:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: rustup update stable
      - run: bash .ci/install --debug

  action:
    name: The Action, on a harmless plan and a harmful one
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - uses: ./
        with:
          plan: tests/cases/disk-grown
          comment: "false"
      - uses: ./
        id: harmful
        continue-on-error: true
        with:
          plan: tests/cases/disk-shadowed-block
          comment: "false"
      - name: The gate tripped
        env:
          RESULT: ${{ steps.harmful.outcome }} ${{ steps.harmful.outputs.verdict }}
        run: test "$RESULT" = "failure surprises"
