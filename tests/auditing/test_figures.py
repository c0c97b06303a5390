from helpers import simulated

import defecteval as de
from defecteval.auditing import verdict
from defecteval.auditing.figures import Figures


def test_every_model_that_the_verdict_names_is_drawn_however_long_its_name():
    table = simulated(0, 3).assign(date=lambda t: (2000 + t.index % 4).astype(str) + "-01-01")
    noisy = {
        f"a_model_with_a_name_of_forty_letters_{n:03}": (table.true + n / 9 * table.noise0) / (1 + n)
        for n in range(25)
    }
    audit = de.audit(table[["project", "date", "loc", "bug"]].assign(**noisy))
    named = [
        name
        for name in noisy
        if name in " ".join(answer.reasons for answer in verdict.answers(audit).values())
    ]
    assert len(named) == 2
    for _, name, figure, _ in Figures(audit):
        figure.draw_without_rendering()
        texts = [*figure.axes[0].get_yticklabels(), *figure.axes[0].lines]
        drawn = "".join(getattr(each, "get_text", each.get_label)() for each in texts).replace("\n", "")
        assert all(model in drawn for model in named), name
        assert sum(ax.get_position().width for ax in figure.axes) > 0.5
