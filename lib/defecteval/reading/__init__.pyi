from .options import Options as Options
from .predictions import ScoreFile as ScoreFile
from .predictions import read_predictions as read_predictions
