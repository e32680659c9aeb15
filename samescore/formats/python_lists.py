"""Lists of words as Python prints them, which icefall and pandas write into files."""


def is_printed_list(text: str) -> bool:
    return text == "[]" or (text.startswith(("['", '["')) and text.endswith(("']", '"]')))


def printed_list_words(text: str) -> str:
    """The words with spaces between them. Any other text is returned as it is."""
    if not is_printed_list(text):
        return text
    if "\\" in text:
        import ast

        try:
            return " ".join(ast.literal_eval(text))
        except (SyntaxError, ValueError, TypeError, RecursionError):
            return text
    # Without escapes there is no need to parse Python, which is far slower.
    for separator in ("', '", "', \"", "\", '", '", "') if '"' in text else ("', '",):
        text = text.replace(separator, " ")
    return text[2:-2]
