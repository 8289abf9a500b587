#!/usr/bin/env bash
# Uses the plansift on PATH if there is one. Otherwise, gives the cache key of a build from this checkout.
set -euo pipefail

if command -v plansift >/dev/null; then exit 0; fi
cd "$GITHUB_ACTION_PATH"
sources=$(find Cargo.toml Cargo.lock crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
echo "key=plansift-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$sources" >>"$GITHUB_OUTPUT"
echo "$RUNNER_TEMP/plansift/bin" >>"$GITHUB_PATH"
