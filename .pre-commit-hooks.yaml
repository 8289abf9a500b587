- id: plansift-check
  name: plansift check
  description: Looks for provider traps in Terraform or OpenTofu configuration, before any plan
  entry: plansift check --fail-on surprise
  language: system
  files: \.(tf|tofu)(\.json)?$
  exclude: (^|/)\.terraform/
  require_serial: true
