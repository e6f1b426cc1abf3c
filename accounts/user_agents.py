"""Reduces a User-Agent header to the names by which a user recognizes a device."""

# Both tables are ordered: a header also contains the tokens of the products that it imitates.
BROWSERS_BY_TOKEN = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser/": "Samsung Internet",
    "Firefox/": "Firefox",
    "FxiOS/": "Firefox",
    "Chrome/": "Chrome",
    "CriOS/": "Chrome",
    "Safari/": "Safari",
}
SYSTEMS_BY_TOKEN = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}


def describe_browser(user_agent: str) -> str:
    """Return the browser and the operating system, omitting whichever is unknown."""
    names = [_find_name(user_agent, table) for table in (BROWSERS_BY_TOKEN, SYSTEMS_BY_TOKEN)]
    return " · ".join(name for name in names if name)


def _find_name(user_agent: str, names_by_token: dict[str, str]) -> str:
    return next((name for token, name in names_by_token.items() if token in user_agent), "")
