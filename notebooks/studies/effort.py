"""The releases of the effort-aware studies."""

import defecteval as de

MIN_PER_CLASS = 10


def releases(corpus: str) -> de.Corpus:
    """The dated releases with enough modules of each class for stratified folds."""
    return de.load_corpus(corpus).select(
        lambda r: r.date is not None and min(r.n_defective, len(r) - r.n_defective) >= MIN_PER_CLASS
    )
