"""Write examples/tickets.csv: support tickets put together from phrases. No person wrote them.

python examples/label_example.py
"""

import random
from datetime import date, timedelta
from pathlib import Path

from jointgraph.tables.spreadsheet import write_csv

ROWS, LABELED = 500, 80

# For each class: what the ticket is about, what went wrong, and what the customer asks for.
PHRASES = {
    "billing": (
        "my invoice|the monthly charge|the card payment|my refund|the renewal fee|the receipt",
        "is too high|was taken twice|shows the wrong VAT|ignores my discount|is in dollars",
        "Please refund the difference.|Can you correct the amount?|I need it for my accounts.",
    ),
    "delivery": (
        "my parcel|the package|the shipment|my order|the replacement|the second box",
        "went to the wrong address|is stuck at the depot|came crushed|was left in the rain",
        "Where is the courier?|Please send a tracking link.|Can you ship another one?",
    ),
    "account": (
        "my password|the login code|my profile|the reset link|my username|two-step sign-in",
        "has expired|is locked|is not recognised|goes to my old email|was changed by someone else",
        "I cannot sign in.|Please restore my access.|How do I prove who I am?",
    ),
    "bug": (
        "the app|the search page|the export button|the dashboard|the photo upload|the basket",
        "crashes on start|freezes|shows error 500|goes blank since the update|keeps loading",
        "I tried another browser.|A screenshot is attached.|Reinstalling did not help.",
    ),
}
VAGUE_FAULTS = "is not working|looks wrong|is missing|never came through|is a problem again"
VAGUE_THINGS = "it|something|the thing from last week"
VAGUE_REQUESTS = "Please help.|This is urgent.|Any news?|Thanks.|Could you call me back?|"
GREETINGS = "Hello, |Hi, |Good morning, |Sorry to bother you, but |Since Monday |||"


def ticket(label: str, rng: random.Random) -> str:
    def pick(choices: str) -> str:
        return rng.choice(choices.split("|"))

    things, faults, requests = PHRASES[label]
    thing = pick(things if rng.random() < 0.8 else VAGUE_THINGS)
    fault = pick(faults if rng.random() < 0.65 else VAGUE_FAULTS)
    text = f"{pick(GREETINGS)}{thing} {fault}. "
    if rng.random() < 0.2:
        text += f"Last time it was {pick(rng.choice([*PHRASES.values()])[0])}. "
    text += pick(requests if rng.random() < 0.5 else VAGUE_REQUESTS)
    return text[0].upper() + text[1:].strip()


def main() -> None:
    rng = random.Random(0)
    truth = rng.choices([*PHRASES], weights=[4, 3, 2, 2], k=ROWS)
    labeled = sorted(rng.sample(range(ROWS), LABELED))
    labels = [truth[row] if row in labeled else "" for row in range(ROWS)]
    # One label is wrong on purpose, so that the report has something to find.
    labels[labeled[3]] = next(name for name in PHRASES if name != truth[labeled[3]])
    columns = {
        "id": [f"T-{row + 1:04d}" for row in range(ROWS)],
        "opened": [str(date(2025, 1, 6) + timedelta(days=row // 6)) for row in range(ROWS)],
        "channel": rng.choices(["email", "chat", "phone"], k=ROWS),
        "text": [ticket(label, rng) for label in truth],
        "label": labels,
    }
    write_csv(Path(__file__).with_name("tickets.csv"), columns)


if __name__ == "__main__":
    main()
