from .options import Options as Options
from .score_file import ScoreFile as ScoreFile
from .score_file import read_predictions as read_predictions
