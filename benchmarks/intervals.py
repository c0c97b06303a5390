"""How often the 95% interval of `stats.summary` holds the true mean AUC, in simulated studies."""

from simulations.intervals import coverage


def main() -> None:
    for spread, case in ((0, "projects alike"), (0.4, "projects differ")):
        print(case, *(f"{n} projects: {coverage(n, spread, 2000):.1%}" for n in (2, 3, 6, 13)), sep="  ")
