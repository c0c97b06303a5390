"""How often the audit finds something in three models of pure noise, where size is useless too."""

import pandas as pd
from simulations.error_rates import false_claims


def main() -> None:
    for projects in (1, 3, 8):
        rates = pd.DataFrame(false_claims(seed, projects) for seed in range(200)).mean()
        print(f"{projects} project(s):", *(f"{claim} {rate:.1%}" for claim, rate in rates.items()), sep="  ")
