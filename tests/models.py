"""Four small papers on language models, whose every answer can be worked out by eye."""

from tests.helpers import arxiv
from tests.papers import paper, table

MARTEN, OTTER, STOAT, FERRET = map(arxiv, ("2201.00001", "2301.00002", "2401.00003", "2402.00004"))
BIBLIOGRAPHY = r"""\begin{thebibliography}{9}
\bibitem{marten} A. Ash. \newblock Training Models That Fit Their Data. \newblock arXiv:2201.00001.
\bibitem{otter} B. Birch. \newblock Otter: Open Language Models. \newblock arXiv:2301.00002.
\bibitem{stoat} C. Cedar. \newblock Stoat: A Small Language Model. \newblock arXiv:2401.00003.
\end{thebibliography}"""
FILES = {
    "2201.00001.tex": paper(
        table("5-shot accuracy on MMLU.", "Model & Accuracy", "Marten & 67.6", "Human & 89.8")
        + table("Zero-shot accuracy.", "Model & HellaSwag & PIQA", "Marten & 80.8 & 81.8"),
        "Training Models That Fit Their Data",
        "We introduce Marten, a language model.",
    ),
    "2301.00002.tex": paper(
        "We compare with Marten~\\cite{marten}.\n"
        + table(
            "Zero-shot accuracy.",
            "Model & & HellaSwag & PIQA",
            "Marten & 70B & 80.8 & 81.8",
            r"\multirow{2}{*}{Otter} & 7B & 76.1 & 79.8",
            " & 65B & 84.2 & 82.8",
        )
        + table("Five-shot accuracy.", "Model & MMLU", "Otter 7B & 35.1", "Otter 65B & 63.4")
        + BIBLIOGRAPHY,
        "Otter: Open Language Models",
    ),
    "2401.00003.tex": paper(
        "We train it with Grouped Reward Tuning (GRT), which we introduce below.\n"
        + table(
            "Comparison with other models.",
            r"Benchmark & \# Shots & Otter-7B \cite{otter} & Stoat 7B",
            "MMLU (Acc.) & 5-shot & 35.1 & 60.1",
            "HellaSwag (Acc.) & 10-shot & 77.8 & 83.3",
            "PIQA (Acc.) & 0-shot & 78.6 & 83.0",
        )
        + table("5-shot accuracy on MMLU.", "Model & Anatomy & Astronomy", "Stoat 7B & 55.6 & 64.5")
        + BIBLIOGRAPHY,
        "Stoat: A Small Language Model",
    ),
    "2402.00004.tex": paper(
        "We start from Marten~\\cite{marten} and Otter~\\cite{otter}.\n"
        + table(
            "5-shot accuracy on MMLU.",
            "Model & Accuracy",
            "Marten (ours) & 0.662",
            "Ferret & 0.705",
        )
        + table(
            "Ablation on 5-shot MMLU.", "Model & Accuracy", "Ferret & 70.5", "w/o burrows & 61.2"
        )
        + table("More results.", "Model & Zork", "Ferret & 1.25", "Otter 7B & 2.75")
        + BIBLIOGRAPHY,
        "Ferret: Digging for Answers",
    ),
}


def draft(*rows, caption="Zero-shot accuracy.", header="Model & HellaSwag & PIQA"):
    """The first row is on line 9."""
    return paper(table(caption, header, *rows) + BIBLIOGRAPHY, "Vole: A Tiny Language Model")
