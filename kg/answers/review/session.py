"""A review from its first doubt to its last: what is still to ask, and each doubt as a row."""

from collections.abc import Callable

from kg.advice import Advice, Pointer, Target
from kg.answers import settings
from kg.answers.review import queue
from kg.answers.review.answers import Answer
from kg.answers.review.excerpt import excerpt_of
from kg.answers.review.numbers import number_of
from kg.answers.review.queue import Doubt, Ranking, Subject
from kg.answers.review.typed import answer_typed
from kg.errors import NotFoundError, QueryError
from kg.rows import Row, Rows
from kg.store.snapshot import Snapshot

COLUMNS = (
    "kind measure rank method value why column benchmark caption excerpt answers reporting_paper "
    "source line page path benchmark_iri score_iri"
).split()


class Doubts(Rows):
    """`answers` has each row's, as pairs of a sentence and its correction."""

    def __init__(self) -> None:
        super().__init__(COLUMNS)
        self.answers: list[list[Answer]] = []
        self.total = 0


class Session:
    """`graph` gives the store as it is now, since each answer changes it."""

    def __init__(self, graph: Callable[[], Snapshot], subject: Subject | None) -> None:
        self._graph, self._subject = graph, subject
        self._skipped: set[tuple[str, ...]] = set()
        self._found: list[Doubt] = []
        self._rankings = queue.rankings_of(graph(), subject)
        self._doubts = queue.doubts_of(graph(), self._rankings, subject is None)

    @property
    def waiting(self) -> list[Doubt]:
        """What the curator looked for comes first, and the rest waits until that is done."""
        return self._found or [doubt for doubt in self._doubts if doubt.key not in self._skipped]

    @property
    def top(self) -> list[Row]:
        """The top ten, where the review is of one ranking."""
        return self._rankings[0].top if self._subject and len(self._rankings) == 1 else []

    def find(self, text: str) -> None:
        if not text.strip():
            raise QueryError("Give a model's name, or a number as its table has it.")
        self._found = queue.found(self._graph(), self._rankings, text)
        if not self._found:
            raise NotFoundError(f'No number is "{text}", and no method\'s name holds that.')

    def skip(self) -> None:
        if self._found:
            del self._found[0]
        else:
            self._skipped.add(self.waiting[0].key)

    def answers(self, doubt: Doubt) -> list[Answer]:
        return doubt.answers(self._graph())

    def typed(self, doubt: Doubt, text: str) -> Answer:
        return answer_typed(self._graph(), doubt, text)

    def refresh(self, answered: Doubt) -> None:
        """Only the ranking that the answer was about is looked at again."""
        graph, subject, self._found = self._graph(), answered.subject, []
        stale = [
            r for r in self._rankings if r.subject == subject or (self._subject and not subject)
        ]
        fresh = []
        for ranking in stale:
            self._rankings.remove(ranking)
            try:
                fresh.append(Ranking(graph, ranking.subject))
            except NotFoundError:
                # The answer took away its last number.
                continue
        self._rankings += fresh
        subjects = {None, *(ranking.subject for ranking in stale)}
        kept = [doubt for doubt in self._doubts if doubt.subject not in subjects]
        self._doubts = queue.in_order(kept + queue.doubts_of(graph, fresh, self._subject is None))

    def outcome(self, doubt: Doubt) -> str:
        """Where the number stands now, which need not be where the answer meant it to."""
        number = number_of(self._graph(), doubt.number.row["score_iri"])
        row, named = number.row, f"{number.row['method']} ({number.row['value_text']})"
        if doubt.kind == "origin" or row["origin_paper"] != doubt.number.row["origin_paper"]:
            origin = row["origin_paper_title"] or row["origin_paper"]
            return f"The origin of {row['method']} is {origin or 'unknown'}."
        if not number.is_placed:
            return f"{named} is in no ranking. {row['measure_reason']}"
        return (
            f"{named} is {'a reference' if row['role'] else 'ranked'} on {number.measure.in_words}."
        )

    def as_row(self, doubt: Doubt, answers: list[Answer]) -> Row:
        score = doubt.number.row
        excerpt = excerpt_of(self._graph(), score)
        own = {
            "kind": doubt.kind,
            "measure": (doubt.wanted or doubt.number.measure).in_words or None,
            "rank": doubt.rank,
            "method": settings.name_of(score),
            "why": doubt.sign.why,
            "column": score["metric"],
            "caption": excerpt.caption,
            "excerpt": "\n".join(excerpt.lines) or None,
            "answers": "\n".join(answer.text for answer in answers),
        }
        return {name: (score | own)[name] for name in COLUMNS}

    def listed(self, limit: int) -> Doubts:
        rows, waiting = Doubts(), self.waiting
        rows.total = len(waiting)
        for doubt in waiting[:limit]:
            rows.answers.append(answers := self.answers(doubt))
            rows.append(self.as_row(doubt, answers))
        if len(waiting) > limit:
            first = f"These are the first {limit} of {len(waiting)} doubts. Raise "
            rows.notes.append(Advice(first, Pointer(Target.OPTION, "limit"), " for more."))
        if not waiting:
            none = "Nothing is in doubt. To mend a row all the same, name it with "
            rows.notes.append(Advice(none, Pointer(Target.OPTION, "find"), "."))
        if self._subject is None and len(self._rankings) == queue.MOST_DATASETS:
            rows.notes.append(
                f"Only the {queue.MOST_DATASETS} largest datasets were looked at. Name any other."
            )
        return rows
