"""What the library hands around: rows, releases, corpora and predictions."""

from defecteval.data.corpus import Corpus
from defecteval.data.predictions import Predictions, Run
from defecteval.data.release import Release
from defecteval.data.rows import Rows, Training
