name: plansift
description: Explains a Terraform or OpenTofu plan on the pull request, and stops an apply that would do harm
branding:
  icon: filter
  color: blue

inputs:
  plan:
    description: The plan (binary, JSON or text), and any further files or folders of records, one on each line
    required: true
  fail-on:
    description: A comma list of surprise, destructive, restart, drift, unexplained and change. Empty never fails
    default: surprise
  collect:
    description: Whether to fetch the server's records, with the OPENNEBULA_ variables of the step's environment
    default: "false"
  hide-values:
    description: Whether to leave all free text from the inputs out of the log, the comment and the reports. Set it in a public repository
    default: "false"
  comment:
    description: Whether to keep a comment on the pull request. It takes the permission pull-requests write
    default: "true"
  name:
    description: Tells this plan's comment from those of other plans. By default, the working directory
    default: ""
  working-directory:
    description: The folder in which the plan was made
    default: .
  token:
    description: The token that writes the comment
    default: ${{ github.token }}

outputs:
  verdict:
    description: clean, as_planned, surprises or incomplete
    value: ${{ steps.explain.outputs.verdict }}
  reports:
    description: A folder with report.json, report.md, report.html, report.sarif and report.xml, in which secrets are masked
    value: ${{ steps.explain.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Look for plansift
      id: find
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/find.sh"

    - name: Restore an earlier build
      id: cache
      if: steps.find.outputs.key
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/plansift
        key: ${{ steps.find.outputs.key }}

    - name: Build plansift
      if: steps.find.outputs.key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path crates/plansift-cli --root "$RUNNER_TEMP/plansift"

    # Saved now, because a job whose gate trips would skip a save at its end.
    - name: Save the build
      if: steps.find.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/plansift
        key: ${{ steps.find.outputs.key }}

    - name: Explain the plan
      id: explain
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PLAN: ${{ inputs.plan }}
        FAIL_ON: ${{ inputs.fail-on }}
        COLLECT: ${{ inputs.collect }}
        HIDE_VALUES: ${{ inputs.hide-values }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/explain.sh"

    - name: Comment on the pull request
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        # gh reads only this one for GitHub Enterprise Server, whose name the script puts in GH_HOST.
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        NAME: ${{ inputs.name || inputs.working-directory }}
        REPORTS: ${{ steps.explain.outputs.reports }}
      # A fork's token cannot write, and that must not hide the gate's answer.
      run: |
        bash "$GITHUB_ACTION_PATH/.github/action/comment.sh" ||
          echo "::warning::plansift could not comment, so the report is only in the job's summary. Grant pull-requests: write."

    - name: Apply the gate
      shell: bash
      env:
        STATUS: ${{ steps.explain.outputs.status }}
      run: exit "$STATUS"
