"""Write examples/wiki: the pages of a made-up wiki, and their links. No person wrote them.

python examples/links_example.py
"""

import random
from pathlib import Path

from jointgraph.tables.spreadsheet import write_csv

PAGES, LABELED, NEW = 300, 60, 8
LINKS_A_PAGE, STRAY_LINKS = 3, 0.12

SUBJECTS = {
    "cooking": "sourdough|soup stock|pickles|pastry|risotto|sauces|dumplings|the oven",
    "gardening": "compost|seedlings|hedges|tomato beds|the lawn|bulbs|fruit trees|the greenhouse",
    "cycling": "brakes|gears|tyres|the chain|saddles|panniers|wheel spokes|night rides",
    "woodwork": "dovetails|chisels|veneer|the lathe|oak boards|varnish|hand planes|drawers",
}
VAGUE_SUBJECTS = "tools|winter|the basics|storage|supplies|small spaces|cleaning|the weekend"
TITLES = "Notes on {}|A guide to {}|Common mistakes with {}|Questions about {}|How to plan for {}"


def main() -> None:
    rng = random.Random(0)
    topics = rng.choices([*SUBJECTS], k=PAGES + NEW)
    ids = [f"P{page + 1:03d}" for page in range(len(topics))]

    def title(topic: str) -> str:
        subjects = SUBJECTS[topic] if rng.random() < 0.6 else VAGUE_SUBJECTS
        return rng.choice(TITLES.split("|")).format(rng.choice(subjects.split("|")))

    def target(page: int) -> str:
        others = [other for other in range(PAGES) if other != page]
        alike = [other for other in others if topics[other] == topics[page]]
        return ids[rng.choice(others if rng.random() < STRAY_LINKS else alike)]

    def links(pages: range) -> dict[str, list[str]]:
        sources = [page for page in pages for _ in range(LINKS_A_PAGE)]
        return {"source": [ids[page] for page in sources], "target": [*map(target, sources)]}

    titles, labeled = [*map(title, topics)], rng.sample(range(PAGES), LABELED)
    labels = [topics[page] if page in labeled else "" for page in range(PAGES)]
    folder = Path(__file__).with_name("wiki")
    write_csv(folder / "pages.csv", {"page": ids[:PAGES], "title": titles[:PAGES], "label": labels})
    write_csv(folder / "links.csv", links(range(PAGES)))
    write_csv(folder / "new-pages.csv", {"page": ids[PAGES:], "title": titles[PAGES:]})
    write_csv(folder / "new-links.csv", links(range(PAGES, PAGES + NEW)))


if __name__ == "__main__":
    main()
