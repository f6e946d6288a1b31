- id: kg-check
  name: kg check
  description: Check a whole paper's numbers and citations when any of its files changes.
  entry: kg check
  language: python
  additional_dependencies: [".[fetch]"]
  files: \.(tex|bib)$
  require_serial: true
