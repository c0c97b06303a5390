from .history import lines_of as lines_of
from .history import recent_commits as recent_commits
from .options import Options as Options
from .score_file import ScoreFile as ScoreFile
from .score_file import read_predictions as read_predictions
