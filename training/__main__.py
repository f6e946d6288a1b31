"""Mine the catalogue and train the models. See docs/training.md."""

import argparse
import csv
import json
import pickle
import runpy
import shutil
import time
import zlib
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from training import corpus, fitting, own_rows, steps
from training.labels import read_labels
from training.memory import in_processes

ROOT = Path(__file__).parent.parent
DATA, SHARED = ROOT / "data", ROOT.parent / "shared/data/labels"
# Each period's papers are seen with a catalogue of the earlier ones only, as new papers will be.
PERIODS = ("1801", "1901", "1907", "2001", "2007", "2101", "2106", "2201")
VALIDATION = PERIODS[-2]
MODEL_LABELLED = "model-labelled"
# One dataset in so many is hidden from each period's catalogue.
HIDDEN = 8
# The model-labelled numbers are few, but they alone are of recent kinds of paper.
WEIGHT_OF_MODEL_LABELS = 2
# What a wrong answer costs where a right one gains 1. A wrong name proposed costs little.
COSTS = {
    "propose": 0.1,
    "dataset": 1,
    "metric": 0.8,
    "subset": 0.8,
    "protocol": 1,
    "split": 2,
    "join": 2,
}
STEPS = ("label", "propose", "mine", "ask", "choose", "join", "own", "finish")


class Training:
    """Each step keeps what it made in `work`, so that an experiment can start from any of them."""

    def __init__(self, corpus_folder, bundles, work, keep_papers):
        self.work, self.people = work, corpus_folder / "labels.tsv"
        self.papers = corpus_folder / "papers"
        self.labels = read_labels(self.people, SHARED / "results.tsv")
        self.files = corpus.read_papers([self.papers, bundles], self.labels, work, keep_papers)
        self.periods = {start: self._files(start, end) for start, end in pairwise(PERIODS)}
        self.periods[MODEL_LABELLED] = {
            a: f for a, f in self.files.items() if not self.labels[a][0].task
        }

    def _files(self, start, end):
        return {a: f for a, f in self.files.items() if start <= a < end and self.labels[a][0].task}

    def _keep(self, name, made):
        (self.work / f"{name}.pickle").write_bytes(pickle.dumps(made))

    def _kept(self, name):
        return pickle.loads((self.work / f"{name}.pickle").read_bytes())

    def _folder(self, name, hidden=frozenset()):
        """A copy of the model-labelled catalogue, with nothing mined."""
        folder = self.work / "data" / name
        (folder / "mined").mkdir(parents=True, exist_ok=True)
        for table in DATA.glob("*.tsv"):
            lines = table.read_text(encoding="utf-8").splitlines(keepends=True)
            is_datasets = table.name == "datasets.tsv"
            kept = (line for line in lines if not is_datasets or line.split("\t")[0] not in hidden)
            (folder / table.name).write_text("".join(kept), encoding="utf-8")
        for table in ("measures", "spellings", "words"):
            (folder / f"mined/{table}.tsv").write_text("")
        if not (folder / "models").is_symlink():
            (folder / "models").symlink_to(self.work / "models")
        return folder

    def label(self):
        (made,) = in_processes(
            [(self._folder("bare"), steps.label_columns, self.files, self.labels)]
        )
        self._keep("labelled", made)
        print(f"{len(made[0])} labels were found in their papers' tables.")

    def propose(self):
        spellings = self._kept("labelled")[2]
        files = [path for arxiv, path in self.files.items() if zlib.crc32(arxiv.encode()) % 4 == 0]
        halves = in_processes(
            (self._folder("bare"), steps.name_questions, files[at::2], spellings) for at in (0, 1)
        )
        names = [
            question._replace(candidates={name: features}, right=question.right & {name})
            for half in halves
            for question in half
            for name, features in question.candidates.items()
        ]
        self._keep("propose", names)
        self._fit("propose", names)

    def mine(self):
        labelled, measures, spellings = self._kept("labelled")
        folders = {}
        for name in self.periods:
            hidden = {d for d in spellings if zlib.crc32(f"{name} {d}".encode()) % HIDDEN == 0}
            hidden = set() if name == MODEL_LABELLED else hidden
            folders[self._folder(name, hidden)] = (name, hidden)
        folders[self._folder("validation")] = (VALIDATION, set())
        in_processes([(self._folder("bare"), steps.mine, folders, labelled, measures)])

    def ask(self):
        given = (self.labels, *self._kept("labelled"))
        jobs = [
            (self.work / "data" / name, steps.column_questions, files, *given)
            for name, files in self.periods.items()
        ]
        by_part = defaultdict(list)
        for question in (q for questions in in_processes(reversed(jobs)) for q in questions):
            if question.arxiv in self.periods[MODEL_LABELLED]:
                question = question._replace(
                    arxiv="", weight=question.weight * WEIGHT_OF_MODEL_LABELS
                )
            by_part[question.part].append(question)
        self._keep("questions", dict(by_part))

    def choose(self):
        for part, questions in self._kept("questions").items():
            self._fit(part, questions)
        jobs = [
            (
                self.work / "data" / ("validation" if name == VALIDATION else name),
                steps.first_choices,
                self.periods[name],
                self.labels,
            )
            for name in PERIODS[-2:-4:-1]
        ]
        self._keep("chosen", in_processes(jobs))

    def join(self):
        (labelled, measures, _), (later, earlier) = self._kept("labelled"), self._kept("chosen")
        pairs = [
            q
            for chosen in (earlier, later)
            for q in steps.pair_questions(chosen, labelled, measures)
        ]
        self._keep("join", pairs)
        self._fit("join", pairs)
        (rows,) = in_processes([(self.work / "data/validation", steps.ranked_rows, later)])
        with self.people.open(newline="", encoding="utf-8") as file:
            labels = [
                row
                for row in csv.DictReader(file, delimiter="\t")
                if row["arxiv"] in self.periods[VALIDATION]
            ]
        score = runpy.run_path(str(SHARED / "rebuild"))["score"]
        figures, misses = score(labels, rows)
        self._keep("misses", misses)
        # These rows have no origins.
        del figures["credited to its paper"]
        for name, (share, count) in figures.items():
            print(f"From {VALIDATION} on: {share:6.1%} of {count:5} {name}")
        perfect = steps.chosen_perfectly(later, self._kept("questions"), labelled, measures)
        (rows,) = in_processes([(self.work / "data/validation", steps.ranked_rows, perfect)])
        share, _ = score(labels, rows)[0]["ranked with its peers"]
        print(f"A perfect choice among the candidates would rank {share:.1%} with their peers.")

    def own(self):
        own_rows.train(self.papers, self.labels, self.files, DATA / "models/own.json")

    def finish(self):
        """Fit again on every paper, with the thresholds that the later papers chose."""
        every = self._kept("questions") | {part: self._kept(part) for part in ("propose", "join")}
        for part, questions in every.items():
            limit = json.loads((self.work / f"models/{part}.json").read_text())["threshold"]
            fitting.save(DATA / f"models/{part}.json", fitting.fit(part, questions), limit)
        shutil.copytree(
            self.work / "data" / MODEL_LABELLED / "mined", DATA / "mined", dirs_exist_ok=True
        )

    def _fit(self, part, questions):
        """On the earlier papers, with the threshold that is best on the later ones."""
        later = [question for question in questions if question.arxiv >= VALIDATION]
        fitted = fitting.fit(
            part, [question for question in questions if question.arxiv < VALIDATION]
        )
        answers = list(fitting.best_answers(fitted, later))
        limit = fitting.threshold(answers, COSTS[part])
        fitting.save(self.work / f"models/{part}.json", fitted, limit)
        self._keep(f"answers-{part}", answers)
        given = [(q, value) for q, value, probability in answers if probability >= limit]
        right = sum(q.weight for q, value in given if value in q.right)
        labelled = [q for q in later if q.about or part == "propose"]
        reachable = sum(q.weight for q in labelled if q.right & q.candidates.keys())
        asked, answered = sum(q.weight for q in labelled), sum(q.weight for q, _ in given)
        print(f"{part}, on {len(labelled)} later questions, with the threshold {limit}:")
        print(
            f"  {reachable / asked:.1%} have a right candidate, {right / asked:.1%} get it,", end=""
        )
        print(f" and {right / answered:.1%} of the answers are right.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with papers/ and labels.tsv")
    parser.add_argument("bundles", type=Path, help="the bundles that results.tsv labels")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--keep-papers", action="store_true", help="even if the readers changed")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    training = Training(
        arguments.corpus, arguments.bundles, arguments.work.resolve(), arguments.keep_papers
    )
    for step in arguments.steps:
        started = time.monotonic()
        getattr(training, step)()
        print(f"({step} took {time.monotonic() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
