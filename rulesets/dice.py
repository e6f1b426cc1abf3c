import secrets


def throw_die(side_count: int) -> int:
    return secrets.randbelow(side_count) + 1
