"""The time-stability study of Bangash et al., under its two protocols."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import defecteval as de
from studies import scorecard, span

TECHNIQUES = ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"]
MEASURES = ["f1", "auc", "mcc", "g"]
LABELS = {name: de.metrics.lookup(name).label for name in MEASURES}
Protocol = Mapping[str, Any]

# What the paper's text describes. Every value is the library's default.
CORRECTED: Protocol = {
    "dates": "date",
    "keep_empty": True,
    "projects": "strict",
    "repeats": False,
    "dense": False,
    "balance": "training data",
    "treatments": {},
    "agnostic_treatments": {},
}
# What the authors' replication kit does, and so what the printed numbers come from.
PUBLISHED: Protocol = {
    "dates": "paper_date",
    "keep_empty": False,
    "projects": "mixed",
    "repeats": True,
    "dense": True,
    "balance": "every release",
    "treatments": {
        "Amasaki15": {"filters": False},
        "Watanabe08": {"scale": "training"},
        "CamargoCruz09": {"lower_median": True},
        "Ma12": {"exponent": 0.5},
    },
    "agnostic_treatments": {"Watanabe08": {"scale": "each training release"}},
}
PROTOCOLS = {"published": PUBLISHED, "corrected": CORRECTED}


def releases(corpus: str, protocol: Protocol) -> de.Corpus:
    """Of the Jureczko data, the paper's releases under the protocol's dates; of any other corpus, all."""
    loaded = de.load_corpus(corpus)
    if not any("paper_date" in release.details for release in loaded):
        return loaded
    loaded = loaded.select(lambda release: "paper_date" in release.details)
    return loaded if protocol["dates"] == "date" else loaded.dated_by(protocol["dates"])


def n_projects(corpus: str) -> int:
    """For simulations of the corpus's own size; with fewer than eight there would be too little to split."""
    return max(8, len(releases(corpus, CORRECTED).projects))


def splits(corpus: de.Corpus, protocol: Protocol, bucket: str, gap: int, **options: Any) -> de.splits.Splits:
    rules = {name: protocol[name] for name in ("projects", "keep_empty")}
    return de.splits.time_aware(corpus, bucket=bucket, gap=gap, **rules, **options)


def techniques(
    protocol: Protocol, *, agnostic: bool = False, first: Sequence[Any] = ()
) -> dict[str, de.Technique]:
    """The paper's five, each after the treatments in `first`."""
    options = protocol["treatments"] | (protocol["agnostic_treatments"] if agnostic else {})
    treatments = {name: getattr(de.treatments, name)(**options.get(name, {})) for name in TECHNIQUES}
    # Alone, each is the library's technique of that name, so the notebooks share their fits in the cache.
    steps = {name: [*first, each] if first else each for name, each in treatments.items()}
    return {name: de.Technique(each, de.learners.C45Classifier()) for name, each in steps.items()}


def time_aware_experiment(corpus: str, protocol: Protocol, bucket: str, gap: int) -> pd.DataFrame:
    pairs = splits(releases(corpus, protocol), protocol, bucket, gap)
    results = de.evaluate(pairs, techniques(protocol), measures=["auc"])
    return results.assign(repeated=de.stats.repeated(results))


def agnostic_experiment(corpus: str, protocol: Protocol) -> pd.DataFrame:
    herbold = de.splits.herbold_method(releases(corpus, protocol))
    return de.evaluate(herbold, techniques(protocol, agnostic=True), measures=["auc"])


def with_measures(results: pd.DataFrame) -> pd.DataFrame:
    """Records keep the counts; F, MCC and G follow from them."""
    matrix = de.metrics.Confusion(*(results[count].to_numpy() for count in ("tp", "fn", "tn", "fp")))
    return results.assign(f1=matrix.f1, mcc=matrix.mcc, g=matrix.g)


def on_same_releases(
    first: pd.DataFrame,
    second: pd.DataFrame,
    measures: Sequence[str],
    repeats: Sequence[bool] = (False, False),
) -> pd.DataFrame:
    """Each technique under one design minus itself under another, on the releases that both designs test."""
    designs = {
        name: de.stats.release_means(table, [*measures, *de.metrics.Confusion._fields], repeats=repeat)
        for name, table, repeat in zip(("first", "second"), (first, second), repeats, strict=True)
    }
    both = pd.concat(designs, names=["design"]).reset_index("design")
    table = de.stats.compare(both, measures, among="design", against="second", by="technique")
    table = table.set_index(["technique", "measure"])
    return table[["difference", "low", "high", "p_adjusted", "verdict"]]


def against_agnostic(aware: pd.DataFrame, agnostic: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """Per technique and measure: the kit's test, the test on real values, and the paired difference."""
    pairs = de.stats.pair_means(aware, MEASURES, repeats=protocol["repeats"])
    rows = {}
    for technique in TECHNIQUES:
        ours, theirs = (table[table.technique == technique] for table in (pairs, agnostic))
        for measure in MEASURES:
            a, b = ours[measure], theirs[measure]
            p_values = de.stats.rank_sum(a, [b.mean()] * len(a)), de.stats.rank_sum(a, b)
            rows[technique, measure] = (*p_values, *de.stats.cliffs_delta(a, b))
    columns = ["p_repeated_mean", "p", "delta", "delta_low", "delta_high", "effect"]
    tests = pd.DataFrame(
        rows.values(), pd.MultiIndex.from_tuples(rows, names=["technique", "measure"]), columns
    )
    return tests.join(on_same_releases(aware, agnostic, MEASURES, (protocol["repeats"], False)))


def sd_by_training_size(results: pd.DataFrame) -> pd.DataFrame:
    """The SD of the F-score over the pairs of CC, within each quarter of them by the size of the training set."""
    cc = results[results.configuration == "CC"]
    cc = cc.assign(tested=cc.groupby(["technique", "window", "split"]).f1.transform("size"))
    pairs = de.stats.pair_means(cc, ["f1", "train_modules", "tested"])
    quarters = pairs.groupby(pd.qcut(pairs.train_modules, 4, labels=False, duplicates="drop").fillna(0))
    rows = {
        span(own.train_modules, ",.0f"): {
            "test releases": own.tested.median(),
            **own.groupby("technique").f1.std(),
        }
        for _, own in quarters
    }
    return (
        pd.DataFrame(rows).T.reindex(columns=["test releases", *TECHNIQUES]).rename_axis("training modules")
    )


def rankings(results: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    table = de.stats.rankings(results, MEASURES, dense=protocol["dense"], repeats=protocol["repeats"])
    return table.set_index(["technique", "configuration"])


def per_protocol(make: Callable[[str, Protocol], Any], axis: int = 0) -> Any:
    """One table from a table per protocol."""
    tables = {name: make(name, protocol) for name, protocol in PROTOCOLS.items()}
    return pd.concat(tables, axis=axis, names=["protocol"] if axis == 0 else None)


@dataclass
class Study:
    """The study on one corpus. Only with the paper's own settings are its printed numbers compared."""

    corpus: str
    bucket: str
    gap: int

    def __post_init__(self) -> None:
        self.as_printed = (self.corpus, self.bucket, self.gap) == ("jureczko", "6M", 1)
        self.card = scorecard("time-stability", applies=self.as_printed)

    def record(
        self, name: str, experiment: Callable[..., pd.DataFrame], **more: Any
    ) -> dict[str, pd.DataFrame]:
        """An experiment's table under each protocol."""
        return {
            label: de.recorded(f"{name}_{label}", experiment, corpus=self.corpus, protocol=protocol, **more)
            for label, protocol in PROTOCOLS.items()
        }

    def time_aware(self) -> dict[str, pd.DataFrame]:
        tables = self.record("time_aware", time_aware_experiment, bucket=self.bucket, gap=self.gap)
        return {label: with_measures(table) for label, table in tables.items()}

    def agnostic(self) -> dict[str, pd.DataFrame]:
        return {
            label: with_measures(table)
            for label, table in self.record("herbold", agnostic_experiment).items()
        }

    def beside_printed(self, part: str, ours: Mapping[str, pd.DataFrame], axis: int = 1) -> pd.DataFrame:
        """The printed table, where it applies, then ours under each protocol."""
        tables = {**self.card.beside(part, ours["published"]), **ours}
        return pd.concat(tables, axis=axis, names=["source"] if axis == 0 else None)


def flag_all_f1(results: pd.DataFrame) -> pd.Series:
    """The F-score that each evaluation would have with every module flagged."""
    defective, clean = results.tp + results.fn, results.tn + results.fp
    return 2 * defective / (2 * defective + clean)
