- id: pinpress
  name: pinpress
  description: Check the numbers in notebooks and Markdown against their results.
  entry: pinpress check
  language: python
  files: \.(md|markdown|qmd|ipynb)$
  require_serial: true
- id: pinpress-documents
  name: pinpress (listed documents)
  description: Check the documents that pyproject.toml lists, whichever file has changed.
  entry: pinpress check
  language: python
  pass_filenames: false
  always_run: true
