"""What a message points to, as a visitor can follow it."""

from kg.advice import Pointer, Target, worded

_ROUTES = {
    Target.TEMPLATE: "/api/{}",
    Target.ALL_TEMPLATES: "/api",
    Target.AUDIT_RULE: "/audit?rule={}",
    Target.PARAMETER: "?{}=VALUE",
    Target.OPTION: "the {}",
}
_PAGES = {"sources": "/sources", "audit": "/audit"}


def _word(pointer: Pointer) -> str:
    if pointer.target is Target.COMMAND:
        return _PAGES.get(pointer.name, str(pointer))
    return _ROUTES[pointer.target].format(pointer.name)


def in_words(message: object) -> str:
    return worded(message, _word)
