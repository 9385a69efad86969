"""Discovery, links, and the trio loop that drives a table."""
