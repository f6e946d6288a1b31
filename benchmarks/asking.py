"""Commands, templates and measures, each with the arguments that give it the most to do."""

import signal
import sys
import time
from statistics import median

import rdflib

from benchmarks.timing import Line, at_most, built, in_turns, kg, pages, real_store, rival
from kg import KnowledgeGraph, templates

# rdflib is stopped after this many seconds, or 20 times our own time if that is more.
PATIENCE = 5


def _commonest(graph, pattern, count):
    query = f"SELECT ?x {{ {pattern} }} GROUP BY ?x ORDER BY DESC(COUNT(*)) ?x LIMIT {count}"
    return [row["x"] for row in graph.sparql(query)]


def hardest(graph):
    """A value for every parameter that a template has."""
    a, b = _commonest(graph, "?r kg:method/rdfs:label ?x", 2)
    values = {
        name: _commonest(graph, pattern, 1)[0]
        for name, pattern in {
            "benchmark": "?r kg:benchmark ?x ; kg:score ?s",
            "paper": "?r kg:reportedIn ?x",
            "ranking": "?s kg:metric ?x",
            "source": "?e kg:source ?x",
            "task": "?b kg:task ?x",
            "evidence": "?e a kg:Score ; kg:evidence ?x",
        }.items()
    }
    board = values["benchmark"]
    x, y = _commonest(graph, f"?r kg:benchmark <{board}> ; kg:score/kg:metric/rdfs:label ?x", 2)
    values |= {"a": a, "b": b, "method": a, "metric": x, "x": x, "y": y, "name": "data 7"}
    values |= {"spelling": a.lower(), "word": "t", "over": 30, "least": 1}
    values |= {
        "lineage": a.lower(),
        "model": a.lower(),
        "most": 1e308,
        "key": "data7",
        "text": a.lower(),
        "printed": 50,
        "group": a.lower(),
    }
    values |= {
        "dataset": "Data 7",
        "protocol": "5-shot",
        "whole": board,
        "recorded": values["ranking"],
    }
    values["ranking"] = values["of"] = _commonest(graph, "?s kg:ranking ?x", 1)[0]
    return values | {"node": board}


def cases(values):
    """Each template with what it needs, and again narrowed by whatever else it takes."""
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
    counted = "SELECT ?x (COUNT(*) AS ?n) {{ {} }} GROUP BY ?x ORDER BY ?n ?x"
    for command, pattern in (
        ("provenance", "?r kg:method/rdfs:label ?x"),
        ("leaderboard", "?r kg:benchmark ?x"),
    ):
        rows = graph.sparql(counted.format(pattern))
        name = rows[len(rows) // 2]["x"]
        ours, floor = in_turns(
            21,
            lambda c=command, n=name: kg(store, c, n, "--format", "json"),
            lambda: rival("one_question", generation),
        )
        size = len(getattr(graph, command)(name))
        work = f"Median `{command}` as JSON ({size} rows), 10,000 pages"
        yield at_most(work, ours, floor, "a bare open", 1.6)


def long_answer():
    store = real_store()
    ours, export = in_turns(
        3,
        lambda: kg(store, "query", "results", "--format", "json"),
        lambda: kg(store, "export", "--format", "ntriples"),
    )
    yield at_most("`query results` as JSON, all the real data", ours, export, "N-Triples export", 1)


def beside_rdflib():
    store, triples = built(pages(1000))
    graph, theirs, gains, stopped = KnowledgeGraph(store), rdflib.Graph().parse(triples), {}, 0
    values = hardest(graph)
    for name, template, given in cases(values):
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
    values = hardest(graph)
    times = {name: _timed(1, graph.query, t.name, **given) for name, t, given in cases(values)}
    times["compare"] = _timed(1, graph.compare, values["a"], values["b"])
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
    store = real_store()
    for measure in ("influence", "path BERT U-Net", "communities"):
        seconds = kg(store, "analyze", *measure.split()).seconds
        work = f"`analyze {measure}`, all the real data"
        yield Line(work, f"**{seconds:.1f} s**", "under 10 s", seconds < 10)
