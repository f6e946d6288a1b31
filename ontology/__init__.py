"""The OWL ontology and its SHACL shapes."""
