"""Which columns of two papers are one ranking, and which numbers lead nothing."""

import pytest

from tests.helpers import archive, arxiv, pick
from tests.papers import paper, table

ABSTRACT = "We study how wading birds restore blurred video frames, and measure the outcome."


def printed(number, caption, header, *values, title="Wading", text=""):
    rows = (f"Egret{number}{chr(65 + at)} & {value}" for at, value in enumerate(values))
    body = text + table(caption, f"Method & {header}", *rows)
    return {f"200{number}.00001.tex": paper(body, f"{title}, Part {number}", ABSTRACT)}


@pytest.fixture
def are_peers(build):
    def compare(first, second):
        rows = build(printed(1, *first) | printed(2, *second)).query("results")
        assert len(rows) == len(first) + len(second) - 4
        return len(set(pick(rows, "ranking"))) == 1

    return compare


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("Results.", "Marsh90K / PSNR", 33.1), ("Results on Marsh90K.", "PSNR (dB)", 34.2)),
        (("Results on the MarshQA test set.", "F1", 71.5), ("F1 on MarshQA.", "Score", 72.5)),
        (("Results on Flickr30K.", "Image Retrieval / R@1", 61.5), ("Text-to-image retrieval on Flickr30K.", "R@1", 62.5)),
        (("Unconditional CIFAR-10.", "FID", 2.51), ("Image generation.", "CIFAR-10 FID", 3.17)),
        (("Denoising.", r"Set12 / $\sigma$=25", 30.4), ("Denoising with noise level 25.", "Set12", 30.9)),
        (("Re-identification.", "MSMT17 / Rank-5", 88.5), ("Results on MSMT17.", "top-5", 89.5)),
        (("Results on COCO.", "CIDEr", 120.5), ("Results on COCO Captions.", "CIDEr", 130.5)),
        (("Results.", "ScanNetV2 / mIoU", 70.5), ("Results.", "ScanNet v2 / mIoU", 72.5)),
    ],
    ids=["a dataset that no catalogue has", "the usual split and none", "retrieval", "FID",
         "a noise level", "a task's name for a metric", "the edition for a metric", "a capital V"],
)  # fmt: skip
def test_one_measure_in_other_words_is_one_ranking(are_peers, first, second):
    assert are_peers(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("SQuAD 1.1 dev set.", "F1", 90.9), ("SQuAD 1.1 test set.", "F1", 91.8)),
        (("ImageNet validation set.", "Top-5 err.", 4.49), ("ImageNet test set, by the test server.", "Top-5 err.", 3.57)),
        (("Detection on VOC 2007.", "mAP", 81.5), ("Classification on VOC 2007.", "mAP", 88.5)),
        (("1-shot results on COCO-20i.", "mIoU", 41.5), ("1-shot results on PASCAL-5i.", "mIoU", 62.5)),
        (("Results on MSR-VTT.", "Text-to-video R@1", 43.1), ("Results on MSR-VTT.", "Video-to-text R@1", 42.7)),
        (("Normalized score.", "hopper-medium-v0", 58.1), ("Normalized score.", "hopper-medium-v2", 66.3)),
        (("Unconditional CIFAR-10.", "FID", 2.51), ("Class-conditional CIFAR-10.", "FID", 1.79)),
        (("5-way 5-shot accuracy.", "miniImageNet", 78.5), ("5-way 5-shot accuracy.", r"miniImageNet$\rightarrow$CUB", 68.5)),
        (("Parsing on GENIA.", "UAS", 91.5), ("Parsing on GENIA.", "LAS", 90.5)),
        (("Results.", "SemanticKITTI / mIoU", 61.5), ("Results.", "SemanticPOND / mIoU", 55.5)),
        (("Accuracy.", "SVHN", 98.1), ("Zero-shot accuracy.", "SVHN", 51.3)),
        (("Denoising.", "Set12 / 25", 30.4), ("Denoising.", "Set12 / 50", 27.2)),
        (("Results on Cityscapes val.", "mIoU", 71.5), (r"Results on GTA5$\rightarrow$Cityscapes.", "mIoU", 57.5)),
        (("Generation on ImageNet.", "FID", 4.59), ("Generation on ImageNet.", "FID", 2.07)),
    ],
    ids=["SQuAD", "a test server", "VOC", "few-shot", "video", "D4RL", "FID", "transfer", "GENIA", "one stem", "SVHN",
         "noise levels", "adaptation", "unstated image sizes"],
)  # fmt: skip
def test_what_papers_say_is_different_stays_apart(are_peers, first, second):
    assert not are_peers(first, second)


@pytest.mark.parametrize(
    ("plain", "odd"),
    [
        (("Raw scores.", "Pong", 20.5), ("Normalized scores.", "Pong", 111.9)),
        (("Raw scores.", "Pong", 20.5), ("Results.", "Pong", 111.9)),
        (("Average return.", "HalfCheetah", 9636.5), ("Normalized performance.", "HalfCheetah", 1.21)),
        (("Micro-F1.", "PPI", 97.3), ("Results.", "PPI", 163.2)),
        (("Micro-F1.", "PPI", 97.3), ("Training time.", "PPI", 63.2)),
        (("Results on CIFAR-10.", "IS", 9.83), ("Spread on CIFAR-10.", "IS", 0.09)),
        (("Accuracy.", "IMDb", 95.7), ("Lengths, at the 95th percentile.", "IMDb", 705.5)),
    ],
)  # fmt: skip
def test_a_number_of_another_kind_leads_nothing(build, plain, odd):
    kg = build(printed(1, *plain) | printed(2, *odd))
    rankings = dict(pick(kg.query("results"), "value ranking"))
    assert rankings.get(odd[-1]) != rankings[plain[-1]]


def test_a_number_alone_in_a_row_is_the_protocol_that_its_task_gives_it(build):
    rows = [f"{name} & {horizon} & {value}" for name, horizon, value in (
        ("Egret", 96, 0.386), ("Egret", 336, 0.481), ("Heron", 96, 0.449), ("Heron", 336, 0.521),
    )]  # fmt: skip
    body = table("Forecasting on ETTh1.", "Method & T & MSE", *rows)
    results = build({"2001.00001.tex": paper(body, "Wading", ABSTRACT)}).query("results")
    assert sorted(pick(results, "value protocol")) == [
        (0.386, "96-step-horizon"),
        (0.449, "96-step-horizon"),
        (0.481, "336-step-horizon"),
        (0.521, "336-step-horizon"),
    ]


def test_a_percentage_among_a_columns_fractions_is_not_ranked(build):
    kg = build(printed(1, "Results on Gowalla.", "nDCG@20", 0.132, 0.155, 0.158, 22.9))
    assert pick(kg.leaderboard("Gowalla"), "value") == [0.158, 0.155, 0.132]


def test_the_archives_test_board_of_squad_is_not_its_dev_board(build):
    boards = [(("Question Answering", name), "Egret", arxiv("1801.00001"), "Wading", {"F1": value})
              for name, value in (("SQuAD1.1", "93.2"), ("SQuAD1.1 dev", "92.2"))]  # fmt: skip
    rows = build({"a.json": archive(*boards)}).query("results")
    assert sorted(pick(rows, "value split")) == [(92.2, "validation"), (93.2, "test")]


def test_shared_baselines_join_two_spellings_that_no_catalogue_has(build):
    baselines = ("Ibis & 31.15", "Stork & 32.25", "Crane & 33.35", "Heron & 33.85")
    files = {
        f"200{n}.00001.tex": paper(
            table(f"Results on the {name} dataset.", "Method & PSNR", *baselines, f"Net{n} & 3{n + 3}.45"),
            f"Wading, Part {n}",
            ABSTRACT,
        )
        for n, name in ((1, "Marsh90K"), (2, "Marsh90K-T"), (3, "Marsh90K"))
    }  # fmt: skip
    rows = build(files).leaderboard("Marsh90K", top=3)
    assert pick(rows, "method") == ["Net3", "Net2", "Net1"]
    assert (
        rows[1]["measure_reason"] == "We take Marsh90K, PSNR from its baselines' numbers elsewhere."
    )


def test_shared_baselines_never_overrule_a_stated_split(build):
    baselines = ("Ibis & 31.15", "Stork & 32.25", "Crane & 33.35", "Heron & 33.85")
    files = {
        f"200{n}.00001.tex": paper(
            table(f"The Marsh90K {split} set.", "Method & PSNR", *baselines), f"Wading, Part {n}"
        )
        for n, split in ((1, "test"), (2, "validation"), (3, "test"))
    }
    assert set(pick(build(files).query("results"), "source split")) == {
        ("2001.00001.tex", "test"),
        ("2002.00001.tex", "validation"),
        ("2003.00001.tex", "test"),
    }
