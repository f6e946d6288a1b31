"""Commands, templates and measures, each with the arguments that give it the most to do."""

import signal
import sys
import time
from statistics import median

import rdflib

from benchmarks.timing import ARCHIVE, Line, built, in_turns, kg, pages, rival
from kg import KnowledgeGraph, templates

# rdflib is stopped after this many seconds, or 20 times our own time if that is more.
PATIENCE = 5


def _commonest(graph, pattern, count):
    query = f"SELECT ?x {{ {pattern} }} GROUP BY ?x ORDER BY DESC(COUNT(*)) ?x LIMIT {count}"
    return [row["x"] for row in graph.sparql(query)]


def _hardest(graph):
    a, b = _commonest(graph, "?r kg:method/rdfs:label ?x", 2)
    (board,) = _commonest(graph, "?r kg:benchmark ?x ; kg:score ?s", 1)
    (paper,) = _commonest(graph, "?r kg:reportedIn ?x", 1)
    x, y = _commonest(graph, f"?r kg:benchmark <{board}> ; kg:score/kg:metric/rdfs:label ?x", 2)
    names = {"a": a, "b": b, "method": a, "metric": x, "x": x, "y": y, "name": "data 7"}
    return names | {"benchmark": board, "node": board, "paper": paper, "word": "data", "over": 30}


def _cases(graph):
    """Each template with what it needs, and again narrowed by whatever else it takes."""
    values = _hardest(graph)
    for template in map(templates.bundled, templates.names()):
        given = {key: values[key] for key in template.parameters if key in values}
        needed = {key: value for key, value in given.items() if template.needs(key)}
        yield template.name, template, needed
        if given != needed:
            yield f"{template.name} (narrowed)", template, given


def _timed(rounds, work, *arguments, **named):
    times = []
    for _ in range(rounds):
        start, rows = time.perf_counter(), len(work(*arguments, **named))
        times.append(time.perf_counter() - start)
    return median(times), rows


class _OutOfTime(BaseException):
    """Not an Exception, which rdflib would take for an error in an expression."""


def _in_rdflib(graph, query, limit):
    def stop(*_):
        raise _OutOfTime

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, limit, 1)
    try:
        # Without iter, list asks for a length and hides a TypeError as an empty answer.
        return _timed(1, lambda: list(iter(graph.query(query))))
    except _OutOfTime:
        return limit, None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def commands():
    store = built(pages(10_000))[0]
    (generation,) = (store / "graphs").iterdir()
    graph = KnowledgeGraph(store)
    hardest = _hardest(graph)
    counted = "SELECT ?x (COUNT(*) AS ?n) {{ {} }} GROUP BY ?x ORDER BY ?n ?x"
    for command, pattern, most in (
        ("provenance", "?r kg:method/rdfs:label ?x", hardest["method"]),
        ("leaderboard", "?r kg:benchmark ?x", hardest["benchmark"]),
    ):
        rows = graph.sparql(counted.format(pattern))
        for which, name in (("median", rows[len(rows) // 2]["x"]), ("largest", most)):
            ours, floor = in_turns(
                21 if which == "median" else 5,
                lambda c=command, n=name: kg(store, c, n, "--format", "json"),
                lambda: rival("one_question", generation),
            )
            ratio = ours.seconds / floor.seconds
            yield Line(
                f"`{command}` as JSON, 10,000 pages, {which} answer "
                f"({len(getattr(graph, command)(name)):,} rows)",
                f"{ours.seconds * 1e3:,.0f} ms; one question {floor.seconds * 1e3:.0f} ms: "
                f"**{ratio:.2f}**",
                "at most 2",
                ratio <= 2,
            )


def beside_rdflib():
    store, triples = built(pages(1000))
    graph, theirs, gains, stopped = KnowledgeGraph(store), rdflib.Graph().parse(triples), {}, 0
    hardest = _hardest(graph)
    pair = {key: hardest[key] for key in "ab"}
    for name, template, given in [*_cases(graph), ("compare", templates.bundled("pairs"), pair)]:
        if name == "compare":
            seconds, rows = _timed(3, graph.compare, **given)
        else:
            seconds, rows = _timed(3, graph.query, template.name, **given)
        beside, found = _in_rdflib(theirs, template.bind(given), max(PATIENCE, 20 * seconds))
        gains[name], stopped = beside / seconds, stopped + (found is None)
        print(f"{name}: {seconds:.3f} s, {rows} rows; {beside:.3f} s, {found}", file=sys.stderr)
    least, middle = min(gains, key=gains.get), median(gains.values())
    yield Line(
        f"{len(gains)} queries beside rdflib, 1,000 pages",
        f"at least **{middle:.0f}** times faster at the median (rdflib was stopped on {stopped}); "
        f"least gain {gains[least]:.1f}, on `{least}`",
        "each faster; median at least 10",
        gains[least] > 1 and middle >= 10,
    )


def at_scale():
    graph = KnowledgeGraph(built(pages(10_000))[0])
    times = {name: _timed(3, graph.query, t.name, **given) for name, t, given in _cases(graph)}
    times["compare"] = _timed(3, graph.compare, *map(_hardest(graph).get, "ab"))
    for name, (seconds, rows) in times.items():
        print(f"{name}: {seconds:.3f} s, {rows} rows", file=sys.stderr)
    slow = [f"`{name}` {s:.1f} s ({rows:,} rows)" for name, (s, rows) in times.items() if s > 3]
    yield Line(
        f"{len(times)} queries, 10,000 pages",
        f"median {median(s for s, _ in times.values()):.2f} s; **{len(slow)}** over 3 s: "
        + ", ".join(slow),
        "none over 3 s",
        not slow,
    )


def analysis():
    store = built(ARCHIVE)[0]
    for measure in ("influence", "lineage BERT", "path BERT U-Net", "communities", "bridges"):
        words = ["analyze", *measure.split()]
        apart, joined = in_turns(
            3, lambda w=words: kg(store, *w), lambda w=words: kg(store, *w, "--join-names")
        )
        yield Line(
            f"`analyze {measure}` on the archive",
            f"**{apart.seconds:.1f} s**; with `--join-names` **{joined.seconds:.1f} s**",
            "under 10 s",
            max(apart.seconds, joined.seconds) < 10,
        )
