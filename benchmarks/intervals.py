"""How often the 95% intervals hold the true mean AUC and the true difference, in simulated studies."""

from simulations.intervals import coverage, paired_coverage


def main() -> None:
    for what, covered in (("mean", coverage), ("difference", paired_coverage)):
        for spread, case in ((0, "projects alike"), (0.4, "projects differ")):
            print(
                what,
                case,
                *(f"{n} projects: {covered(n, spread, 2000):.1%}" for n in (2, 3, 6, 13)),
                sep="  ",
            )
