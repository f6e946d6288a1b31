"""Name tables, the sample pages and an example correction."""
