"""From an Article to records: `cited` and `coined` read names, and `document` the tables."""
