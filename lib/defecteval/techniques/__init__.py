"""The ready-made techniques that are more than a treatment and a learner. `de.technique` gives each by name."""

from defecteval.techniques.delay import DelayCorrected, share_explained_by_date, share_known
from defecteval.techniques.easc import EASC
from defecteval.techniques.ensembles import Bellwether, Koshgoftaar08, Uchigaki12
from defecteval.techniques.named import NAMES
from defecteval.techniques.unsupervised import CLA, CLAMI, Zhang16
