"""Fast learners, as scikit-learn estimators and leave-one-out functions, and the baselines."""

from defecteval.learners.baselines import (
    ONE,
    FlagAll,
    LinesAdded,
    ManualDown,
    ManualUp,
    Random,
    Size,
    SizeChurn,
)
from defecteval.learners.bayes import NaiveBayes
from defecteval.learners.c45.classifier import C45Classifier
from defecteval.learners.forest.classifier import ForestClassifier
from defecteval.learners.forest.loo import loo_forest
from defecteval.learners.generic import platt_scaled
from defecteval.learners.logistic import LogisticClassifier, LogLogistic, loo_logistic, loo_logistic_folds
