"""A dataset's page. It opens on the main ranking, and leads to the others and to the subsets."""

from kg.api.browsing import Properties
from kg.web import ranking
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.render import html, paged


def page(served: ServedGraph, request: PageRequest, iri: str, node: Properties) -> Reply:
    """`iri` is that of a dataset, or of one of its rankings."""
    chosen = iri if node["rankingName"] else None
    dataset = min(node["onDataset"], default=None) if chosen else iri
    about = served.kg.properties_of(dataset) if dataset else None
    name = about["label"][0] if about else node["rankingName"][0]
    rankings = served.kg.rankings_of(name) if about else []
    chosen = chosen or next((row["ranking"] for row in rankings), None)
    nothing = {"page": paged([], request), "notes": [], "doubts": []}
    shown = ranking.shown(served, request, chosen, None) if chosen else nothing
    return html(
        "dataset",
        served,
        name=name,
        aliases=sorted(about["altLabel"]) if about else [],
        whole=min(about["broader"], default=None) if about else None,
        subsets=served.kg.query("subsets", whole=dataset) if dataset else [],
        rankings=rankings,
        ranking=chosen,
        heading=chosen and served.kg.properties_of(chosen)["metricName"][0],
        **shown,
    )
