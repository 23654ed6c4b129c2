- id: pinpress
  name: pinpress
  description: Check the numbers in notebooks and Markdown against their results.
  entry: pinpress check --changed
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|ipynb|csv|tsv|json|jsonl|ndjson|txt|log|out)$
  require_serial: true
- id: pinpress-documents
  name: pinpress (listed documents)
  description: Check the documents that pyproject.toml lists, or else all, whichever file has changed.
  entry: pinpress check
  language: python
  pass_filenames: false
  always_run: true
