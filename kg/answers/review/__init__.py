"""The doubts that a curator can settle with one answer.

`queue.py` puts them in order. `columns.py`, `rows.py` and `origins.py` each find one kind,
and `answers.py` offers the likeliest answers, each with its correction.
"""
