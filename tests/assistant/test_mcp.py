"""`kg mcp`, through the official client on standard input and output."""

import json
import sys

import anyio
from mcp import Client, StdioServerParameters

from tests.helpers import ENDLESS
from tests.models import FERRET, FILES, MARTEN, draft


def session(store, steps):
    arguments = ["-m", "kg", "--store", str(store), "mcp", "--timeout", "2"]

    async def main():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:

            async def call(tool, **given):
                reply = await client.call_tool(tool, given)
                return (
                    reply.content[0].text if reply.is_error else json.loads(reply.content[0].text)
                )

            await steps(client, call)

    anyio.run(main)


def test_from_a_name_to_the_line_of_the_leading_number(models_store):
    async def steps(client, call):
        tools = (await client.list_tools()).tools
        names = "search provenance lineage leaderboard baselines compare cite table check review"
        assert [tool.name for tool in tools] == [*names.split(), "try_correction", "sparql"]
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
        found = (await call("search", text="mmlu"))["rows"][0]
        ranking = await call("leaderboard", benchmark=found["label"], limit=2)
        best = ranking["rows"][0]
        assert (best["method"], best["reporting_paper"]) == ("Ferret", FERRET)
        assert best["value_text"] in FILES[best["source"]].splitlines()[best["line"] - 1]
        assert ranking["cut"].startswith("These are the first 2 of 6 rows.")

        assert (await call("cite", names=["Marten"]))["rows"][0]["paper"] == MARTEN
        assert (await call("provenance", method="Marten", benchmark="PIQA"))["rows"][0][
            "line"
        ] == 18
        assert (await call("compare", a="Stoat 7B", b="Otter 65B"))["total"] == 2
        assert r"\textbf{84.2}" in (await call("table", datasets=["MMLU", "HellaSwag"]))["latex"]
        text = draft(r"Marten \cite{marten} & 80.8 & 81.8", r"Otter 7B \cite{otter} & 76.7 & 79.8")
        assert (await call("check", text=text))["rows"][0]["recorded"] == "76.1"
        assert "kg:Ranking" in (await client.read_resource("kg://ontology")).contents[0].text

    session(models_store, steps)


def test_errors_say_what_to_try_and_a_query_is_limited(models_store):
    async def steps(client, call):
        assert "Find the name with the search tool." in await call(
            "leaderboard", benchmark="Nowhere"
        )
        assert "time limit of 2 s" in await call("sparql", query=f"SELECT * {{ {ENDLESS} }}")
        assert "read-only" in await call("sparql", query="DELETE WHERE { ?s ?p ?o }")
        count = await call("sparql", query="SELECT (COUNT(*) AS ?n) { ?s a kg:Source }")
        assert count["rows"] == [{"n": 4}]
        assert await call("sparql", query="ASK { ?s a kg:Source }") == {"answer": True}
        assert "Only SELECT and ASK" in await call("sparql", query="DESCRIBE kg:Source")

    session(models_store, steps)


def test_a_doubt_comes_with_its_table_and_its_correction_is_only_tried(models_store):
    async def steps(client, call):
        doubt = (await call("review", dataset="MMLU", find="Ferret"))["rows"][0]
        assert f"[{doubt['value']}]" in doubt["excerpt"] and doubt["caption"]
        tried = await call("try_correction", correction=doubt["answers"][0]["correction"])
        role = next(row for row in tried["rows"] if row["change"] == "role")
        assert (role["method"], role["after"]) == ("Ferret", "ablation")
        assert "not valid TOML" in await call("try_correction", correction="[[role]")
        assert (await call("leaderboard", benchmark="MMLU"))["rows"][0]["method"] == "Ferret"

    session(models_store, steps)


def test_lineage_and_baselines(family_store):
    async def steps(client, call):
        rows = (await call("lineage", method="IbisNet"))["rows"]
        assert [(row["parent"], row["line"]) for row in rows] == [("HeronNet", 5), ("EgretNet", 5)]
        first = (await call("baselines", dataset="ImageNet"))["rows"][0]
        assert (first["method"], first["papers"]) == ("EgretNet", 2)

    session(family_store, steps)
