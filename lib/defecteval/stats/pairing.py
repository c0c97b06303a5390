"""Which rows of the results are the same work, judged by what each row says and never by its labels or its place."""

import numpy as np
import pandas as pd

from defecteval.errors import InputError, few

PAIR = ["configuration", "window", "split", "source"]
RELEASE = ["test_project", "test_release"]
COUNTS = ["tp", "fn", "tn", "fp"]


def present(columns: list[str], table: pd.DataFrame) -> list[str]:
    return [column for column in dict.fromkeys(columns) if column in table]


def numbered(table: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """A number for each row, the same where these columns are, and rising with their values."""
    return np.asarray(table.groupby(present(columns, table), dropna=False, observed=True).ngroup())


def require_column(results: pd.DataFrame, among: str) -> None:
    if among not in results:
        raise InputError(
            f"The results have no column {among!r} to compare; they have {few(results.columns)}."
        )


def work(results: pd.DataFrame, among: str) -> np.ndarray:
    """A number for each row, the same for the rows that may be compared. Seeds play no part in it."""
    require_column(results, among)
    if among != "technique":  # designs differ in their training data, so only the test release is held equal
        designs = (
            results.groupby("technique", observed=True)[among].nunique() if "technique" in results else []
        )
        return numbered(results, [*RELEASE, *["technique"] * any(n > 1 for n in designs)])
    if "training_set" not in results:  # as in a table copied from a paper
        return numbered(results, [*RELEASE, *PAIR, "train_release", "fold"])
    if set(COUNTS) <= set(results.columns):
        results = results.assign(defective=results.tp + results.fn, clean=results.tn + results.fp)
    counts = ["train_modules", "train_defective", "defective", "clean"]
    return numbered(results, [*RELEASE, "training_set", "fold", *counts])


def had_by_all(names: pd.Series, numbers: np.ndarray, n_names: int) -> np.ndarray:
    return np.asarray(names.groupby(numbers).transform("nunique") == n_names)


def require_same_data(results: pd.DataFrame, among: str) -> None:
    """Refuse results in which a release was evaluated on other data each time.

    Evaluations that some lack, as after a skip, are no fault as long as one has them all.
    """
    rows = results.assign(_work=work(results, among), _release=numbered(results, RELEASE))
    rows = rows.drop_duplicates([among, "_work"]).reset_index(drop=True)
    of_release = rows.groupby("_release")
    is_common = rows.groupby("_work")[among].transform("size") == of_release[among].transform("nunique")
    n_own = rows.groupby(["_release", among], observed=True)._work.transform("size")
    has_all = n_own == of_release._work.transform("nunique")
    pairs_up = (is_common | has_all).groupby(rows._release).transform("any")
    if not pairs_up.all():
        odd = rows[~pairs_up]
        first = odd[odd._release == odd._release.iloc[0]].drop_duplicates("_work").drop_duplicates(among)
        raise InputError(
            f"The rows of {odd._release.nunique()} test release(s) do not pair. For {first.test_release.iloc[0]}, "
            f"{'; '.join(_described(row, among) for _, row in first[:3].iterrows())}. Evaluate all on the same splits. "
            "To keep only what does pair, use stats.shared; to compare designs, name their column with among=."
        )


def require_shared_work(results: pd.DataFrame, among: str) -> None:
    require_same_data(results, among)
    if not had_by_all(results[among], work(results, among), results[among].nunique()).any():
        tested = results.groupby(among, sort=False, observed=True).test_release.unique()
        fewest_first = sorted(tested.items(), key=lambda entry: len(entry[1]))
        listed = "; ".join(f"{name} on {few(releases, 3)}" for name, releases in fewest_first[:3])
        raise InputError(
            f"The rows do not pair: no evaluation is shared by all. Tested were {listed}. Evaluate all on the same "
            "splits, and see `skipped(results)`."
        )


def _described(row: pd.Series, among: str) -> str:
    labels = ("training_set", "fold") if "training_set" in row else (*PAIR, "train_release", "fold")
    facts = [f"{label.replace('_', ' ')} {row[label]}" for label in labels if pd.notna(row.get(label))]
    for words, columns in {"training rows": ["train_modules"], "test rows": COUNTS}.items():
        if total := row.reindex(columns).sum():
            facts.append(f"{total:,.0f} {words}")
    return f"{row[among]} has {', '.join(facts) or 'an unknown training set'}"


def repeated(results: pd.DataFrame) -> pd.Series:
    """Which rows belong to a pair that only repeats another of its configuration in this table.

    Of the pairs with one training set and the same test releases, that with the lowest window and split is the first.

    Parameters
    ----------
    results : DataFrame
        From `evaluate` or `measure`.
    """
    if not {"training_set", "configuration"} <= set(results.columns):  # a record of format 1 says so itself
        return results.get("repeated", pd.Series(False, results.index)).eq(True)
    rows = pd.DataFrame({"pair": numbered(results, PAIR), "configuration": results.configuration.to_numpy()})
    # Hashed, so that their sum stands for the set of a pair's evaluations.
    rows["evaluation"] = pd.util.hash_array(numbered(results, ["training_set", *RELEASE]) + 1)
    pairs = rows.drop_duplicates().groupby("pair").agg({"configuration": "first", "evaluation": "sum"})
    return pd.Series(pairs.duplicated().to_numpy()[rows.pair], results.index, name="repeated")
