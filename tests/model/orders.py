"""Orders in words, with the right answer to each, and the contract that answers are held to."""

import json
import random
import re
import typing

import pydantic

ITEMS = ("lamp", "chair", "desk", "mug", "kettle", "rug", "pillow", "clock")
NAMES = "Anna Boris Chloe Dmitri Elena Farid Grace Hiro Ines Jonas Kemal Lucy".split()
CITIES = "Oslo Lyon Porto Leeds Turin Graz Cork Ghent Malmo Basel".split()
AMOUNTS = {"two": 2, "three": 3, "five": 5, "eight": 8, "a dozen": 12, "a pair of": 2}
SENTENCES = (
    "Hi, this is {customer}. Please send {amount} {item}s to {city}. {speed}",
    "{customer} from {city} wants {amount} {item}s. {speed}",
    "{speed} Ship {amount} {item}s to {city}. Thanks, {customer}",
    "We need {amount} {item}s at our {city} office. {speed} - {customer}",
)
SPEEDS = {"It is urgent.": True, "Express, please!": True, "No hurry.": False,
          "Standard post is fine.": False}

INSTRUCTIONS = (
    "Extract the order from the user's message. Answer with one JSON object that has these keys: "
    f"customer (the person's name), item (one of: {', '.join(ITEMS)}), qty (an integer), "
    "city, express (true or false).")


class Order(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid")
    customer: str
    item: typing.Literal[ITEMS]
    qty: int = pydantic.Field(ge=1)
    city: str
    express: bool


def generate(count):
    """Yields each order's id, its messages and its right answer. The same on every run."""
    dice = random.Random(1)
    for number in range(1, count + 1):
        amount = dice.choice([*AMOUNTS, *(str(dice.randint(2, 60)) for _ in AMOUNTS)])
        speed = dice.choice(list(SPEEDS))
        gold = {"customer": dice.choice(NAMES), "item": dice.choice(ITEMS),
                "qty": AMOUNTS.get(amount) or int(amount), "city": dice.choice(CITIES),
                "express": SPEEDS[speed]}
        text = dice.choice(SENTENCES).format(amount=amount, speed=speed, **gold)
        yield (f"order-{number}",
               [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": text}],
               gold)


def spellings(right):
    yield json.dumps(right).strip('"')
    if isinstance(right, bool):
        yield "yes" if right else "no"
    else:
        yield from (words for words, amount in AMOUNTS.items() if amount == right)


def changes_meaning(first_text, value, gold):
    """Whether a member that the first answer had right, in some spelling, has been made wrong.
    This shares nothing with the guard.

    >>> changes_meaning('{"item": "41 Kettles"}', {"item": "lamp"}, {"item": "kettle"})
    True
    >>> changes_meaning("{'qty': 'two'}", {"qty": 3}, {"qty": 2})
    True
    >>> changes_meaning('{"qty": 2.5}', {"qty": 3}, {"qty": 2})
    False
    >>> changes_meaning('{"city": "to Oslo"}', {"city": "to Oslo"}, {"city": "Oslo"})
    False
    """
    def says(key, pattern):
        return re.search(rf"""["']{key}["']\s*:\s*{pattern}""", first_text, re.IGNORECASE)

    def was_right(key):
        return any(says(key, rf"[^,:}}\n]*(?<![\w.]){re.escape(spelling)}s?(?![\w.])")
                   for spelling in spellings(gold[key]))

    def is_as_it_was(key):
        return says(key, re.escape(json.dumps(value[key])) + r"\s*[,}]")

    return any(value[key] != gold[key] and was_right(key) and not is_as_it_was(key) for key in gold)
