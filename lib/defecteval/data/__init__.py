"""Rows, releases and corpora, and simulated ones."""

from defecteval.data.corpus import Corpus
from defecteval.data.release import Release
from defecteval.data.rows import Rows, Training
from defecteval.data.simulated import simulate, simulate_commits
