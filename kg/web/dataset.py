"""A dataset's page. It opens on the main ranking, and leads to the others and to the subsets."""

from kg.lexicon.phrases import phrase_key
from kg.web import ranking
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import Properties, properties_of
from kg.web.render import html, paged


def page(served: ServedGraph, asked: PageRequest, iri: str, said: Properties) -> Reply:
    """`iri` is that of a dataset, or of one of its rankings."""
    chosen = iri if said["rankingName"] else None
    dataset = min(said["onDataset"], default=None) if chosen else iri
    about = properties_of(served, dataset) if dataset else None
    name = about["label"][0] if about else said["rankingName"][0]
    rankings = served.kg.query("rankings", key=phrase_key(name)) if about else []
    chosen = chosen or next((row["ranking"] for row in rankings), None)
    shown = (
        ranking.shown(served, asked, chosen, None)
        if chosen
        else {"page": paged([], asked), "notes": [], "doubts": []}
    )
    return html(
        "dataset",
        served,
        name=name,
        aliases=sorted(about["altLabel"]) if about else [],
        whole=min(about["broader"], default=None) if about else None,
        subsets=served.kg.query("subsets", whole=dataset) if dataset else [],
        rankings=rankings,
        ranking=chosen,
        heading=chosen and properties_of(served, chosen)["metricName"][0],
        **shown,
    )
