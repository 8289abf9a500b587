#!/usr/bin/env bash
# Explains the plan once, and writes every format from that report. The gate's status is an output rather than this
# script's own, so that the comment is posted before the job fails.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/plansift-reports.XXXXXX")
inputs=()
while read -r line; do
  if [ -n "$line" ]; then inputs+=("$line"); fi
done <<<"$PLAN"
flags=(--output "$reports/report.json")
if [ "$COLLECT" = true ]; then flags+=(--collect); fi
# A mistyped value must not publish what was meant to be hidden.
case ${HIDE_VALUES:-false} in
  true) flags+=(--hide-values) ;;
  false) ;;
  *) echo '::error::hide-values takes "true" or "false".' && exit 1 ;;
esac
again=(plansift explain "$reports/report.json" --no-accept)
gate=${FAIL_ON// /}

# The log quotes the plan, and the runner must not take a line of it for a command.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
trap 'echo "::$pause::"' EXIT
exec 2>&1

status=0
plansift explain "${flags[@]}" -- "${inputs[@]}"
"${again[@]}" --color always ${gate:+"--fail-on=$gate"} || status=$?
if [ "$status" != 0 ] && [ "$status" != 2 ]; then exit "$status"; fi

# The comment needs room for its marker and its last line too.
"${again[@]}" --output "$reports/report.md" --max-chars 65000
"${again[@]}" --output "$reports/report.html"
"${again[@]}" --output "$reports/report.xml" ${gate:+"--fail-on=$gate"} 2>/dev/null || [ $? = 2 ]
while IFS= read -r -d '' file; do again+=("$file"); done < <(
  find "$GITHUB_WORKSPACE" -name .terraform -prune -o -type f \( -name '*.tf' -o -name '*.tofu' \) -print0
)
"${again[@]}" --output "$reports/report.sarif"

cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
{
  echo "reports=$reports"
  echo "status=$status"
  echo "verdict=$(jq -r .summary.verdict "$reports/report.json")"
} >>"$GITHUB_OUTPUT"
