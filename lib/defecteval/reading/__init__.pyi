from .catalogue import load_corpus as load_corpus
from .options import Options as Options
from .reader import describe as describe
from .reader import read_release as read_release
