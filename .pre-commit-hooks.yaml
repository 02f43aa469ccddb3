# `verbose` shows warnings, which the framework hides when a hook passes.
- id: handoff
  name: handoff
  description: Refuse work that no current, clean, short handoff covers.
  entry: handoff hook framework commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: handoff-message
  name: handoff message
  description: Judge the commit with its message, so that a Next line counts, and add the trailers.
  entry: handoff hook framework commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: handoff-trailer
  name: handoff trailer
  description: Say in the editor what is due, and add the trailers even under --no-verify.
  entry: handoff hook framework message
  language: python
  stages: [prepare-commit-msg, commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0
- id: handoff-push
  name: handoff push
  description: Refuse a push that is stale, or that publishes a secret in a handoff.
  entry: handoff hook framework push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: handoff-verify
  name: handoff verify
  description: Judge a whole branch, in CI.
  entry: handoff hook framework verify
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
