#!/usr/bin/env bash
# Keeps one comment for each plan on the pull request: the first run posts it, and later runs edit it.
set -euo pipefail

# Without this, gh talks to github.com wherever the workflow runs.
export GH_HOST=${GITHUB_SERVER_URL#*://}

marker="<!-- plansift $(git hash-object --stdin <<<"$NAME") -->"
issues="repos/$GITHUB_REPOSITORY/issues"
body="$REPORTS/comment.md"
{
  echo "$marker"
  cat "$REPORTS/report.md"
  printf '\n<sub>Plan <code>%s</code>, from [this run](%s).</sub>\n' "$(tr -cd '[:alnum:] ._/-' <<<"${NAME:0:100}")" \
    "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
} >"$body"

# Only a comment by the token's own account is edited. An app's token has no user, and its comments are a bot's.
me=$(gh api user --jq .login 2>/dev/null) || me=""
# shellcheck disable=SC2016 # The variables are jq's.
mine='.[] | select(if $me == "" then .user.type == "Bot" else .user.login == $me end)
  | select(.body | startswith($marker)) | .id'
earlier=$(gh api --paginate "$issues/$PULL_REQUEST/comments" | jq --arg me "$me" --arg marker "$marker" "$mine" | tail -n 1)
if [ -n "$earlier" ]; then
  gh api --silent --method PATCH "$issues/comments/$earlier" --field "body=@$body"
else
  gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body"
fi
