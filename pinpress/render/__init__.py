"""Stage four: posts, results and verdicts become the files of the site."""
