"""Language tags, as containers and file names write them."""

import langcodes


def language_of(tag: str | None) -> str | None:
    """The shortest code for a tag such as "eng", "ger", "pt-BR" or "English", or None if it names no language."""
    if not tag:
        return None
    if len(tag) > 3 and tag.isalpha():
        try:
            return langcodes.find(tag).language
        except LookupError:
            return None
    return langcodes.Language.get(tag).language if langcodes.tag_is_valid(tag) else None
