"""The doubts that a curator can settle with one answer.

`queue.py` gathers them and puts them in order, and `signs.py` says what makes a row, a column or
an origin doubtful. `answers.py` offers the likeliest answers, each with its correction, and
`typed.py` reads any other. `excerpt.py` shows the table. `saving.py` adds an answer to a file, and
`trial.py` finds what a correction would change.
"""
