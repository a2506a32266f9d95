- id: linkgit
  name: linkgit
  description: Name the memories and instruction lines that this commit breaks. With --strict, block it.
  entry: lnk hook pre-commit
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
- id: linkgit-instructions
  name: linkgit instruction files
  description: Fail on any stale reference in AGENTS.md and its kin, whichever commit caused it.
  entry: lnk stale --instructions
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
