"""The site generator: addresses, links, HTML, pages, downloads and publishing."""
