name: linkgit
description: Check that agents' instruction files match the compiled memories, and that neither has gone stale.
branding:
  icon: link
  color: blue

inputs:
  working-directory:
    description: The repository's checkout.
    default: .
  stale:
    description: Whether to run the stale checks too. They need the whole history (`fetch-depth` 0).
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    # From the action's own checkout, so the action's ref is the version that runs.
    - id: install
      name: Install linkgit
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/linkgit"
        bin="$RUNNER_TEMP/linkgit/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/linkgit/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "lnk=$bin/lnk" >> "$GITHUB_OUTPUT"

    # Every check runs, and the worst exit code is the result.
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LNK: ${{ steps.install.outputs.lnk }}
        LINK_WORKSPACE: ${{ runner.temp }}/no-workspace
        STALE: ${{ inputs.stale }}
      run: |
        worst=0
        check() { "$LNK" "$@" --format github || worst=$(($? > worst ? $? : worst)); }
        check compile --check
        if [ "$STALE" = true ]; then
          check stale --instructions
          check stale
        fi
        exit "$worst"
