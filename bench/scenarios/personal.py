"""Random values in the forms of personal data, from reserved ranges where there are any."""

from collections.abc import Callable

from scenarios.tables import Random


def digits(random: Random, count: int) -> str:
    return "".join(map(str, random.integers(0, 10, count)))


def card(random: Random) -> str:
    body = "400000" + digits(random, 9)
    doubled = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(body)))
    return body + str(-sum(sum(divmod(number, 10)) for number in doubled) % 10)


def iban(random: Random) -> str:
    account = "00000000" + digits(random, 10)
    return f"DE{98 - int(account + '131400') % 97:02}{account}"


def aadhaar(random: Random) -> str:
    """Verhoeff's check, with the pentagon's symmetries as permutations of its corners."""
    group = [[(turn + sign * c) % 5 for c in range(5)] for sign in (1, -1) for turn in range(5)]
    body = "9999" + digits(random, 7)

    def is_valid(number: str) -> bool:
        product = group[0]
        for place, digit in enumerate(map(int, reversed(number))):
            for _ in range(place):
                digit = int("1576283094"[digit])
            product = [product[corner] for corner in group[digit]]
        return product == group[0]

    return next(body + last for last in "0123456789" if is_valid(body + last))


def in_fours(text: str) -> str:
    return " ".join(text[start : start + 4] for start in range(0, len(text), 4))


FORMS: dict[str, list[Callable[[Random], str]]] = {
    "email": [lambda random: f"user{digits(random, 4)}@example.com"],
    "phone": [
        lambda random: f"({random.integers(201, 990)}) 555-01{digits(random, 2)}",
        lambda random: f"+44 7700 900{digits(random, 3)}",
    ],
    "card": [card, lambda random: in_fours(card(random))],
    "iban": [iban, lambda random: in_fours(iban(random))],
    "ssn": [lambda random: f"123-45-{random.integers(1000, 9999)}"],
    "aadhaar": [aadhaar, lambda random: in_fours(aadhaar(random))],
    "pan": [lambda random: f"AAAPA{digits(random, 4)}A"],
    "ip_address": [
        lambda random: f"203.0.113.{random.integers(1, 255)}",
        lambda random: f"2001:db8::{random.integers(1, 65535):x}",
    ],
}
