"""Changes to the data that make a model of some projects fit another."""

from defecteval.treatments.amasaki15 import Amasaki15
from defecteval.treatments.base import Treatment
from defecteval.treatments.camargo_cruz09 import CamargoCruz09
from defecteval.treatments.columns import log1p
from defecteval.treatments.herbold13 import Herbold13
from defecteval.treatments.impute import DropEmpty, Impute
from defecteval.treatments.logarithm import Logarithm
from defecteval.treatments.ma12 import Ma12
from defecteval.treatments.nam13 import Nam13
from defecteval.treatments.nam15 import Nam15
from defecteval.treatments.sort_rows import SortRows
from defecteval.treatments.turhan09 import Turhan09
from defecteval.treatments.undersample import Undersample, balanced_rows
from defecteval.treatments.watanabe08 import Watanabe08
