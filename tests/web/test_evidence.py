"""The evidence for a number in a PDF or in arXiv's HTML."""

import io

import pypdfium2
import pytest
import requests
from PIL import Image

from kg import KnowledgeGraph
from kg.web.picture import drawn
from tests.copies import html, pdf
from tests.helpers import write
from tests.servers import kg_serve

FRAME = (213, 94, 0)
HOSTILE = "Vole &lt;img src=x onerror=alert(1)&gt;<script>alert(2)</script>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    files = {"marten.pdf": pdf("marten"), "otter.html": html(method=HOSTILE)}
    (kg := KnowledgeGraph(folder / "store")).build(write(folder, files))
    ids = {row["value"]: row["evidence_iri"].rpartition("/")[2] for row in kg.query("results")}
    with kg_serve(folder / "store") as url:
        yield lambda route, value: requests.get(url + route.format(ids.get(value, "0")), timeout=60)


def test_the_frame_on_the_page_holds_the_number_and_no_other(site):
    assert '<img src="/picture/' in site("/id/evidence/{}", 80.8).text
    picture = Image.open(io.BytesIO(site("/picture/{}?whole=1", 80.8).content))
    page = pypdfium2.PdfDocument(pdf("marten"))[0]
    mask = bytes(
        255 * (pixel == FRAME) for pixel in zip(*[iter(picture.tobytes())] * 3, strict=True)
    )
    scale = picture.width / page.get_width()
    left, top, right, bottom = (
        e / scale for e in Image.frombytes("L", picture.size, mask).getbbox()
    )
    height = page.get_height()
    framed = page.get_textpage().get_text_bounded(
        left, height - bottom + 2, right, height - top - 2
    )
    assert framed.strip() == "80.8"
    part = Image.open(io.BytesIO(site("/picture/{}", 80.8).content))
    assert part.height < picture.height and FRAME in dict(map(reversed, part.getcolors(1 << 16)))


def test_only_a_place_on_a_page_has_a_picture(site):
    assert [site("/picture/{}", value).status_code for value in (35.1, None)] == [404, 404]


def test_a_huge_page_gives_a_picture_of_bounded_size():
    (document := pypdfium2.PdfDocument.new()).new_page(500_000, 500_000)
    document.save(stream := io.BytesIO())
    picture = Image.open(io.BytesIO(drawn(stream.getvalue(), 1, [9, 9, 20, 20], is_whole=True)))
    assert max(picture.size) <= 2401


def test_a_page_of_html_is_shown_as_text(site):
    shown = site("/id/evidence/{}", 35.1).text
    assert '<mark id="here">35.1</mark>' in shown and "Table 1: 5-shot accuracy" in shown
    assert "&lt;img src=x" in shown and "<img src=x" not in shown and "alert(2)" not in shown
