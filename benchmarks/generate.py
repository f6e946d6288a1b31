"""Seeded leaderboard pages in the real layout: python -m benchmarks.generate FOLDER COUNT"""

import json
import random
import re
import sys
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

SITE = "https://www.sota2.com/research"
METRICS = [
    ("Accuracy", "PERCENT", "Higher"),
    ("F1", "PERCENT", "Higher"),
    ("Error Rate", "PERCENT", "Lower"),
    ("FID", "SCALAR", "Lower"),
    ("Forget Score (500)", "SCALAR", "Lower"),
    ("Utility", "SCALAR", "Higher"),
    ("AUC", "PERCENT", "Higher"),
    ("Latency (ms)", "SCALAR", "Lower"),
]
SETTINGS = {
    "Backbone": ["ViT-B", "ViT-L", "ResNet-50", "Llama-3.2 8B"],
    "Shots": [0, 1, 5],
    "Trained on": ["Raw text", "QA samples (Df_QA)", "Both"],
}
# Stands in for the prose of a real page, at the same length.
NOTICE = "A research result applies to " + "the setting that is stated with it, " * 8 + "only."
CAVEAT = "Evaluation settings may differ " + "from one row to the next, " * 7 + "so take care."


def escaped(text):
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", str(text))


def page(
    rows,
    *,
    dataset="Toy",
    task="Testing",
    metric="Accuracy",
    metrics=None,
    updated="2026-01-01T00:00:00.000Z",
    number=(1, 1),
    total=None,
):
    """One page. A row has method, value and id, and may have paper, origin, code, date, config."""
    slug = re.sub(r"\W+", "-", f"{task} on {dataset}".lower())
    url, title = f"{SITE}/sota/{slug}", escaped(f"{task} on {dataset}")
    metrics = metrics or [(metric, "PERCENT", "Higher")]
    better = {name: f"{way} is better" if way else "Not recorded" for name, _, way in metrics}
    scope = {
        "Scope": "Recorded value",
        "---": "---",
        "Task": escaped(task),
        "Dataset (including any stated split)": escaped(dataset),
        "Metric": escaped(metric),
        "Unit": next(unit for name, unit, _ in metrics if name == metric),
        "Direction": better[metric],
        "Results loaded": f"{len(rows)} of {total or len(rows)}",
        "Coverage": "Partial" if total else "All results currently returned for this benchmark",
    }
    table = [f"| Method | {escaped(metric)} | Result date | Report paper |", "| --- " * 4 + "|"]
    details = []
    for row in rows:
        method, value = escaped(row["method"]), escaped(row["value"])
        date, paper = (row.get(key) or "Not recorded" for key in ("date", "paper"))
        table.append(f"| {method} | {value} | {date} | {paper} |")
        details += [f"### {method}", f"{escaped(metric)}: {value}. Result ID: {row['id']}."]
        for key, name in (("paper", "Reporting paper"), ("origin", "Method origin paper")):
            if row.get(key):
                details.append(f"[{name}](<{SITE}/paper/{row[key]}.md>)")
        if row.get("code"):
            details.append(f"[Implementation](<{row['code']}>)")
        config = row.get("config") and escaped(json.dumps(row["config"], separators=(",", ":")))
        details.append(
            f"Recorded evaluation configuration: {config or 'Not recorded'}. "
            "This record does not assert independent reproduction."
        )
    blocks = [
        f"# {title}",
        f"Source: [{title}](<{url}>)",
        f"Collection index: [llms.txt](<{SITE}/llms.txt>)",
        f"Data updated: {updated}",
        f"A made-up evaluation of {title}, with as many words in its description as a real one.",
        NOTICE,
        "\n".join(f"| {name} | {value} |" for name, value in scope.items()),
        CAVEAT,
        "## Metrics",
        *(
            f"- [{escaped(name)}](<{url}.md?metric={quote(name, safe='()')}>): "
            f"{better[name]}; unit: {unit}."
            for name, unit, _ in metrics
        ),
        "## Recorded results",
        "\n".join(table),
        *details,
        f"Page {number[0]} of {number[1]}.",
    ]
    return "\n\n".join(blocks) + "\n"


def pages(count, seed=0):
    """About ten results a page, a 500-row board in every 2,000, and a fifth further pages."""
    chance = random.Random(seed)

    def hex_id():
        return f"{chance.getrandbits(96):024x}"

    def zipf(population):
        weights = list(accumulate(1 / rank for rank in range(1, len(population) + 1)))
        return lambda: chance.choices(population, cum_weights=weights)[0]

    papers = [hex_id() for _ in range(count * 2)]
    methods = [
        (f"Method-{n}", chance.choice(papers) if n % 5 != 4 else None) for n in range(count * 3)
    ]
    methods[4:5], methods[9:10] = [("Retrain", None)], [("Base Model", None)]
    a_method, a_paper = zipf(methods), zipf(papers)
    a_task = zipf([f"Task {n}" for n in range(count // 20 + 1)])
    made = board = 0
    while made < count:
        size = 500 if board % 1600 == 7 else chance.randint(3, 17)
        reporters = [a_paper() for _ in range(1 + size // 8)]
        rows = []
        for _ in range(size):
            (name, origin), keys = a_method(), chance.sample(list(SETTINGS), chance.randint(0, 2))
            rows.append(
                {
                    "id": hex_id(),
                    "method": name,
                    "origin": origin if chance.random() < 0.999 else chance.choice(papers),
                    "paper": origin
                    if origin and chance.random() < 0.1
                    else chance.choice(reporters),
                    "code": f"https://github.com/lab/{name.split()[0]}"
                    if chance.random() < 0.3
                    else None,
                    "date": f"{chance.randint(2015, 2025)}-06-01"
                    if chance.random() < 0.1
                    else None,
                    "config": {key: chance.choice(SETTINGS[key]) for key in keys},
                }
            )
        metrics, task = chance.sample(METRICS, chance.randint(3, 8)), a_task()
        for metric, *_ in metrics[: min(count - made, 3 if board % 8 == 7 else 1)]:
            for row in rows:
                row["value"] = round(chance.uniform(20, 99), 2)
            yield page(rows, task=task, dataset=f"Data {board}", metric=metric, metrics=metrics)
            made += 1
        board += 1


def write(folder, count, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(pages(count, seed)):
        (folder / f"page-{number:06}.md").write_text(text, "utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]))
