"""Writes leaky_churn.csv: synthetic customers with several faults for `assay scan` to find.

`left_us` is the target under other labels, `refund_amount` follows the outcome, `email` is personal
data, `ticket_id` is an id, and the random split puts customers on both sides.
"""

import csv
import math
import random
from datetime import date, timedelta
from pathlib import Path

PLANS = {"basic": 0.4, "plus": 0.0, "family": -0.5}


def subscription(customer: int, ticket: int, rng: random.Random) -> dict[str, object]:
    plan = rng.choice(list(PLANS))
    calls = min(int(rng.expovariate(0.7)), 9)
    churned = rng.random() < 1 / (1 + math.exp(1.7 - 0.35 * calls - PLANS[plan]))
    refunded = rng.random() < (0.75 if churned else 0.05)
    return {
        "customer_id": f"C{customer:04}",
        "ticket_id": f"T{ticket:06}",
        "email": f"user{customer}@example.com",
        "signup_date": date(2023, 1, 1) + timedelta(days=rng.randrange(730)),
        "plan": plan,
        "monthly_spend": round(rng.lognormvariate(3.6, 0.4), 2),
        "support_calls": calls,
        "refund_amount": round(rng.uniform(5, 80), 2) if refunded else 0,
        "left_us": "gone" if churned else "stayed",
        "split": "test" if rng.random() < 0.25 else "train",
        "churned": int(churned),
    }


def main() -> None:
    rng = random.Random(1)
    tickets = rng.sample(range(1_000_000), 400)
    rows = [subscription(rng.randrange(250), ticket, rng) for ticket in tickets]
    with Path(__file__).with_name("leaky_churn.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
