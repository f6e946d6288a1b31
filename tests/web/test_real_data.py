"""The explorer over the real archive, the zoos and a paper of our own."""

import csv
import gzip
import io
import json
import random
import re
from collections import deque
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import lxml.html
import pyoxigraph
import pytest
import requests

from kg import KnowledgeGraph, templates
from kg.vocab import PREFIXES
from kg.web.render import node_url
from tests.helpers import write
from tests.servers import kg_serve

RESNET = "https://arxiv.org/abs/1512.03385"
PAPER = r"""\documentclass{article}
\title{TinyNet: Small Networks for Images}
\begin{document}
\begin{table}\caption{Image classification on ImageNet.}
\begin{tabular}{lcc}
Method & Top-1 Accuracy & Params \\
ResNet-50 \cite{he} & 77.15 & 1800000 \\
TinyNet (ours) & 78.9 $\pm$ 0.1 & 225 \\
\end{tabular}\end{table}
\begin{thebibliography}{1}
\bibitem{he} K. He. \newblock Deep residual learning for image recognition. \newblock 2016.
\end{thebibliography}
\end{document}
"""
EXAMPLE_VALUES = {
    "a": "ResNet-50",
    "b": "ResNet-101",
    "benchmark": "Image Classification on ImageNet",
    "dataset": "ImageNet",
    "method": "ResNet-50",
    "metric": "Top 1 Accuracy",
    "paper": RESNET,
    "protocol": "linear-probe",
    "x": "Top 1 Accuracy",
    "y": "Top 5 Accuracy",
}
pytestmark = pytest.mark.xdist_group("real explorer")


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    graph = KnowledgeGraph(folder / "store")
    paper = write(folder, {"2401.00001.tex": PAPER})
    graph.build(shared / "data/pwc", shared / "data/model-index", paper)
    with kg_serve(folder / "store") as url:
        yield graph, url


def opened(url, **fields):
    response = requests.get(url, fields, headers={"Accept": "text/html"})
    assert response.status_code == 200, response.url
    return lxml.html.fromstring(response.content.decode())


def spellings(text):
    """JSON escapes some characters, and a paper writes its spread in LaTeX."""
    return {text, json.dumps(text)[1:-1], text.partition(" ±")[0]}


def test_evidence_marks_its_value_and_names_its_method_and_its_download_holds_it(real):
    graph, url = real
    rows = graph.sparql(
        """SELECT ?kind ?evidence ?text ?method {
          ?result kg:score ?score ; kg:mainMethod/rdfs:label ?method .
          ?score kg:valueText ?text ; kg:mainEvidence ?evidence .
          ?evidence kg:source/kg:kind ?kind }"""
    )
    rows.sort(key=lambda row: (row["evidence"], row["text"]))
    downloads = {}
    for kind, count in (("evaluation-tables", 150), ("model-index", 150), ("paper", 4)):
        for row in random.Random(0).sample([r for r in rows if r["kind"] == kind], count):
            page = opened(url + node_url(row["evidence"]))
            marks = [" ".join(mark.text_content().split()) for mark in page.xpath("//mark")]
            texts = spellings(row["text"])
            assert any(text in mark for text in texts for mark in marks), row
            assert row["method"] in page.xpath("//ul[@class='supports']//a/text()"), row
            (link,) = page.xpath("//a[.='Download the kept file']/@href")
            if link not in downloads:
                content = requests.get(url + link).content
                is_packed = kind == "evaluation-tables"
                downloads[link] = (gzip.decompress(content) if is_packed else content).decode()
            assert any(text in downloads[link] for text in texts), row


def inside_links(page, url):
    links = (urljoin(url, link).partition("#")[0] for link in page.xpath("//a/@href"))
    return sorted({link for link in links if urlsplit(link).netloc == urlsplit(url).netloc})


def crawl(links, most):
    """Follows a few links of every page, so that it gets deep as well as wide."""
    chance, waiting, seen, kinds = random.Random(0), deque(links), set(), set()
    while waiting and len(seen) < most:
        if (link := waiting.popleft()) in seen:
            continue
        seen.add(link)
        response = requests.get(link, headers={"Accept": "text/html, */*;q=0.1"})
        assert response.status_code == 200, link
        if response.headers["Content-Type"].startswith("text/html"):
            page = lxml.html.fromstring(response.content.decode())
            kinds.update(page.xpath("//p[@class='kind']/text()"))
            found = [one for one in inside_links(page, link) if one not in seen]
            waiting += chance.sample(found, min(3, len(found)))
    return kinds


def test_a_crawl_from_the_home_page_meets_no_dead_link(real):
    url = real[1]
    kinds = crawl(inside_links(opened(url), url), 300)
    assert kinds >= {"Benchmark", "Evidence", "Method", "Paper", "Source", "Task"}


def test_the_links_in_each_examples_rows_lead_somewhere(real):
    url = real[1]
    names = opened(f"{url}/query").xpath("//ul[@class='examples']//a/text()")
    assert len(names) > 15
    for template in map(templates.bundled, names):
        given = {f"p.{k}": v for k, v in EXAMPLE_VALUES.items() if k in template.parameters}
        page = opened(f"{url}/query", template=template.name, query=template.text, **given)
        (table,) = page.xpath("//tbody")
        for link in inside_links(lxml.html.fromstring(lxml.html.tostring(table)), url)[::25]:
            opened(link)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("cifar10", "Image Classification on CIFAR-10"),
        ("cifar100", "Image Classification on CIFAR-100"),
        ("squad v2", "Question Answering on SQuAD2.0"),
        ("wikitext103", "Language Modelling on WikiText-103"),
        ("coco", "Object Detection on COCO"),
        ("QA", "Question Answering"),
        ("NER", "Named Entity Recognition"),
        (f"<{RESNET}>", "Deep Residual Learning for Image Recognition"),
    ],
)
def test_search_leads_with_what_was_meant(real, text, first):
    assert opened(f"{real[1]}/search", q=text).xpath("//main//li/a/text()")[0] == first


@pytest.mark.parametrize("width", [360, 390])
def test_no_number_is_cut_on_a_phone(real, browser, width):
    page = browser.new_page(base_url=real[1], viewport={"width": width, "height": 700})
    (board,) = real[0].sparql('SELECT ?b { ?b rdfs:label "Image Classification on ImageNet" }')
    for path in (
        node_url(board["b"]),
        f"{node_url(board['b'])}?metric=Number of params",
        node_url(RESNET),
        node_url("https://arxiv.org/abs/2401.00001"),
        "/method?name=Mask R-CNN",
    ):
        page.goto(path)
        edges = page.locator("a.value:visible").evaluate_all(
            """values => values.map(value => {
              const own = value.getBoundingClientRect();
              const frame = value.closest(".scroll, figure, main").getBoundingClientRect();
              return Math.min(own.left - frame.left, frame.right - own.right);
            })"""
        )
        assert edges and min(edges) > -1, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    page.close()


def rows_on_every_page(url):
    """Each row's method, and its value as it was recorded."""
    rows = []
    while url:
        page = opened(url)
        for row in page.xpath("//div[@aria-label='Ranking']//tbody/tr"):
            (evidence,) = row.xpath("./td[3]/a/@href")
            score = dict(parse_qsl(urlsplit(evidence).query))
            rows.append((score["method"], score["value"]))
        url = next((urljoin(url, link) for link in page.xpath("//a[@rel='next']/@href")), None)
    return rows


def in_the_turtle(text):
    (store := pyoxigraph.Store()).load(text, pyoxigraph.RdfFormat.TURTLE)
    query = (
        "SELECT ?method ?text { ?r kg:mainMethod/rdfs:label ?method ; kg:score/kg:valueText ?text }"
    )
    return sorted((row[0].value, row[1].value) for row in store.query(query, prefixes=PREFIXES))


def test_what_a_page_shows_is_what_its_downloads_hold(real):
    graph, url = real
    boards = graph.query("benchmarks")
    tables = [row["benchmark_iri"] for row in boards if not row["task"]]
    larger = sorted(row["benchmark_iri"] for row in boards if row["results"] > 3)
    datasets = [row["dataset_iri"] for row in graph.query("datasets")[:6]]
    swept = 0
    for number, iri in enumerate([*tables, *datasets, *random.Random(0).sample(larger, 60)]):
        address = url + node_url(iri)
        filters = ["", "published=1", "top=all&no_references=1"][number % 3]
        settings = opened(address).xpath("//select[starts-with(@name, 's.')]")
        if settings and number % 2:
            filters = urlencode({settings[0].get("name"): settings[0].value_options[1]})
        address += f"{'&' if '?' in address else '?'}{filters}"
        if not (shown := rows_on_every_page(address)):
            continue
        links = opened(address).xpath("//a[starts-with(@href, '/ranking?')]")
        files = {link.text_content(): requests.get(url + link.get("href")).text for link in links}
        listed = list(csv.DictReader(io.StringIO(files["CSV"])))
        unguarded = [
            tuple(row[c].removeprefix("'") for c in ("method", "value_text")) for row in listed
        ]
        assert unguarded == shown, address
        assert in_the_turtle(files["Turtle"]) == sorted(shown), address
        bodies = re.findall(r"\\midrule\n(.*?)\\bottomrule", files["LaTeX"], re.S)
        for line, row in zip("".join(bodies).splitlines(), listed, strict=True):
            if row["scaled_value"] == row["value"] and not row["converted_from"]:
                assert "".join(re.findall(r"\d+", row["value_text"])[:1]) in line, address
        swept += 1
    assert swept > 50


@pytest.mark.parametrize("path", ["/", "/search?q=coco"])
def test_a_list_counts_the_numbers_that_the_page_has(real, path):
    items = opened(real[1] + path).xpath(
        "//div[@aria-label='Benchmarks']//tbody/tr | //ul[@class='found']/li[small]"
    )
    assert len(items) > 10
    for item in items[:20]:
        count = item[-1].text_content().split()[0]
        page = opened(real[1] + item.xpath(".//a/@href")[0])
        told = page.xpath("//p[@class='links count']/span[1] | //main/details[1]/summary")
        assert any(re.search(rf"\b{count} number", node.text_content()) for node in told), count
