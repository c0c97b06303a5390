"""What a column's name says about its role. Names are compared without case, spaces or punctuation."""

import re
import unicodedata


def folded(text: str) -> str:
    """The same for spellings that differ only in letter case, Unicode form or a final full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", folded(name))


def words(name: str) -> set[str]:
    """The words of `snake_case` or `CamelCase`, in lower case."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


# Each list is in order of preference.
COUNTS = [
    "realbugcount",
    "bug",
    "bugs",
    "bugcount",
    "bugscount",
    "bugcnt",
    "numbugs",
    "nbugs",
    "numberofbugs",
    "defect",
    "defects",
    "defectcount",
    "numdefects",
    "ndefects",
    "numberofdefects",
    "fault",
    "faults",
    "faultcount",
    "numfaults",
    "post",
    "errorcount",
]
FLAGS = [
    "realbug",
    "defective",
    "isdefective",
    "buggy",
    "isbuggy",
    "isbug",
    "isdefect",
    "hasbug",
    "hasbugs",
    "hasdefect",
    "hasdefects",
    "containsbug",
    "faulty",
    "isfaulty",
    "defectprone",
    "faultprone",
    "problems",
]
VAGUE_LABELS = [
    "truth",
    "groundtruth",
    "ytrue",
    "truelabel",
    "actual",
    "actuallabel",
    "observed",
    "label",
    "labels",
    "target",
    "y",
    "outcome",
    "class",
]
HEURISTIC_LABELS = ["heubugcount", "heubug"]
LABEL = COUNTS + FLAGS + VAGUE_LABELS + HEURISTIC_LABELS
SIZE = [
    "loc",
    "loctotal",
    "countlinecode",
    "sloc",
    "nloc",
    "linesofcode",
    "numberoflinesofcode",
    "tloc",
    "size",
    "lines",
    "effort",
    "churn",
]
MODULE = [
    "module",
    "moduleid",
    "modulename",
    "file",
    "filename",
    "filepath",
    "path",
    "class",
    "classname",
    "name",
    "longname",
    "function",
    "method",
    "commit",
    "commitid",
    "commithash",
    "hash",
    "sha",
    "transactionid",
    "id",
]
PROJECT = ["project", "projectname", "repo", "repository", "system", "product"]
VERSION = ["version", "release", "releasename", "testrelease", "tag"]
DATE = [
    "date",
    "releasedate",
    "released",
    "releasedon",
    "releasedat",
    "commitdate",
    "committerdate",
    "authordate",
    "committedat",
    "createdat",
    "timestamp",
    "authordateunixtimestamp",
    "datetime",
    "committime",
    "time",
]
FILE = ["file", "filename", "filepath", "path"]
SCORE = [
    "score",
    "scores",
    "probability",
    "prob",
    "proba",
    "yscore",
    "yprob",
    "yproba",
    "ypred",
    "prediction",
    "predicted",
    "pred",
    "risk",
    "logit",
    "logits",
]
MODEL = ["model", "technique", "classifier", "learner", "method", "approach"]
SEED = ["seed", "run", "repetition", "repeat"]
FOLD = ["fold"]
ROW_NUMBER = ["index", "idx", "row", "rownum", "rownumber", "rowid", "level0", "no", "nr", "sno"]
BOOKKEEPING = {*MODULE, *PROJECT, *VERSION, *DATE, *ROW_NUMBER, *SEED, *FOLD, "year", "package"} - {"time"}
KNOWN = {*LABEL, *SIZE, *SCORE, *MODEL, *BOOKKEEPING}

_DEFECT_WORDS = {"bug", "bugs", "buggy", "defect", "defects", "defective", "fault", "faults", "faulty"}
_PAST_WORDS = {"until", "prior", "previous", "prev", "pre", "past", "before"}


def is_about_defects(name: str) -> bool:
    """Whether a column may give the label away. Counts of earlier defects are ordinary metrics."""
    parts = words(name)
    return key(name) in (*LABEL, "errordensity") or bool(parts & _DEFECT_WORDS and not parts & _PAST_WORDS)


def is_bookkeeping(name: str) -> bool:
    """Whether a column identifies, numbers or dates its rows."""
    unnamed = re.fullmatch(r"(unnamed\d+)?", key(name))
    return bool(unnamed or key(name) in BOOKKEEPING or words(name) & {"id", "date", "timestamp"})
