"""`pinpress lsp`: the checks, questions and answers, as a language server shows them."""
