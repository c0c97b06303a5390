import numpy as np
import pandas as pd
import pytest
from helpers import refusal
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import defecteval as de


def layouts(y, p):
    flag, sure, words = p > 0.5, np.maximum(p, 1 - p), np.where(y, "buggy", "clean")
    return {
        "PyCaret": {"bug": y, "prediction_label": flag * 1, "prediction_score": sure.round(4)},
        "Hugging Face": {"bug": y, "pred_label": np.where(flag, "LABEL_1", "LABEL_0"), "score": sure},
        "in percent": {"bug": y, "predicted": flag, "confidence": 100 * sure},
        "clean last": {"truth": words, "p_buggy": p, "p_clean": 1 - p},
        "numbered classes": {"y": y * 1, "0": 1 - p, "1": p},
        "words over numbers": {"truth": words, "0": 1 - p, "1": p},
        "logits": {"label": y * 1, "logit_1": logit(p) + 3 * p, "logit_0": 3 * p},
        "another cut": {"bug": y, "rf": p, "rf_at_30": (p > 0.3) * 1},
    }


@pytest.mark.parametrize("layout", layouts(np.ones(1, bool), np.full(1, 0.5)))
def test_two_columns_of_one_model(layout, table, tmp_path):
    y, p = table.bug > 0, (table["loc"] / 901).to_numpy()
    pd.DataFrame(layouts(y, p)[layout]).to_csv(tmp_path / "p.csv", index=False)
    assert de.audit(tmp_path / "p.csv").summary.auc.tolist() == pytest.approx([roc_auc_score(y, p)], abs=1e-4)


def test_two_models_stay_two_and_an_unclear_pair_is_refused(table):
    y, p, other = table.bug > 0, table["loc"] / 901, table.cbo / 30
    both = {
        f"{name}_{part}": values
        for name, own in {"rf": p, "lr": other}.items()
        for part, values in {"pred": own > 0.5, "confidence": np.maximum(own, 1 - own)}.items()
    }
    assert de.audit(pd.DataFrame({"bug": y, **both})).summary.auc.tolist() == pytest.approx(
        [roc_auc_score(y, p), roc_auc_score(y, other)]
    )
    assert (
        len(
            de.audit(
                pd.DataFrame({"bug": y, "model_0": p, "model_1": other, "tree": (other > 0.5) ^ (p > 0.9)})
            ).summary
        )
        == 3
    )
    assert "--score" in refusal(de.audit, pd.DataFrame({"bug": y, "a": p, "b": 1 - p}))


def test_helper_columns_and_training_rows_are_no_part_of_an_audit(table):
    y, p = table.bug > 0, table["loc"] / 901
    plain = pd.DataFrame({"y_true": y, "y_prob": p})
    files = [
        plain.assign(
            abs_error=(y - p).abs(), residual=y - p, threshold=0.25, bug_density=table.bug / table["loc"]
        ),
        plain.assign(wmc=table.cbo, dit=table.cbo + 1, noc=table.cbo * 2, cam=table.cbo / 30),
        pd.concat([plain.assign(split="Test"), plain.assign(split="train", y_prob=y * 0.9)]),
        plain.assign(loss=-np.log(np.where(y, p, 1 - p)), correct=(p > 0.5) == y, w=np.where(y, 0.8, 0.2)),
        plain.assign(margin=logit(p), rank=p.rank(ascending=False), percent=(100 * p).round()),
        plain.assign(dataset="train-ticket"),
        pd.concat(plain[["y_true"]].assign(model=cut, y_pred=p > cut, pos_proba=p) for cut in (0.3, 0.5))
        .astype({"model": str})
        .replace({"model": {"0.3": "a", "0.5": "b"}}),
    ]
    for file in files:
        assert de.audit(file).summary.auc.to_numpy() == pytest.approx(roc_auc_score(y, p))
