"""Writes churn_panel.csv: synthetic customers, month by month, with one leaking column.

`retention_calls` counts the calls of the month after the snapshot, and most go to customers who
have just given notice.
"""

import csv
import math
import random
from pathlib import Path

PLANS = {"basic": 0.5, "plus": 0.0, "family": -0.6}


def customer_rows(number: int, rng: random.Random) -> list[dict[str, object]]:
    plan = rng.choice(list(PLANS))
    tenure = rng.randint(1, 60)
    usual_spend = rng.lognormvariate(3.6, 0.4)
    rows: list[dict[str, object]] = []
    for month in range(rng.choice([1, 1, *range(2, 12)]), 13):
        tickets = rng.choices(range(4), [12, 4, 2, 1])[0]
        change = rng.gauss(0, 0.25)
        risk = -2.3 + PLANS[plan] + 0.8 * tickets - 3.5 * change - 0.025 * tenure
        churned = rng.random() < 1 / (1 + math.exp(-risk))
        rows.append(
            {
                "customer_id": f"C{number:04}",
                "month": f"2024-{month:02}",
                "plan": plan,
                "tenure_months": tenure + len(rows),
                "spend": round(usual_spend * math.exp(change), 2),
                "spend_change": round(change, 2) if rows else "",
                "support_tickets": tickets,
                "retention_calls": rng.choices(range(3), [3, 4, 3] if churned else [30, 3, 1])[0],
                "churned": "yes" if churned else "no",
            }
        )
        if churned:
            break
    return rows


def main() -> None:
    rng = random.Random(1)
    rows = [row for number in range(1, 1001) for row in customer_rows(number, rng)]
    with Path(__file__).with_name("churn_panel.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
