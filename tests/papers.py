"""Small LaTeX papers for the tests, and archives of them."""

import gzip
import io
import tarfile
import zipfile


def paper(body, title="On Wading Birds and Their Habits", abstract=""):
    """The body starts on line 4."""
    opening = f"\\title{{{title}}}\\begin{{abstract}}{abstract}\\end{{abstract}}"
    return (
        f"\\documentclass{{article}}\n\\begin{{document}}\n{opening}\n{body}\n\\end{{document}}\n"
    )


def table(caption, header, *rows):
    """The tabular starts on its third line, and the first row is on its sixth."""
    body = "".join(f"{row} \\\\\n" for row in rows)
    return (
        f"\\begin{{table}}\n\\caption{{{caption}}}\n\\begin{{tabular}}{{lccc}}\n{header} \\\\\n"
        f"\\midrule\n{body}\\end{{tabular}}\n\\end{{table}}\n"
    )


def packed(files, *others):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for member in others:
            archive.addfile(member)
    return stream.getvalue()


def bulk_tar(members, *others):
    """Like arXiv's, it is not compressed."""
    return gzip.decompress(packed(members, *others))


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def results(value, method="Egret"):
    return table("Accuracy on Ponds.", "Method & Accuracy", f"{method} & {value}")


def study(bird, value, more=""):
    """A paper with one number, and a title of its own."""
    return paper(results(value, bird) + more, f"{bird}: Counting Birds in Ponds")
