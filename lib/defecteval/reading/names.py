"""What a column's name says about its role. Names are compared without case, spaces or punctuation."""

import re
import unicodedata
from functools import lru_cache


def folded(text: str) -> str:
    """The same for spellings that differ only in letter case, Unicode form or a final full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", folded(name))


def words(name: str) -> set[str]:
    """The words of `snake_case` or `CamelCase`, in lower case."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


_keys = str.split


# Each list is in order of preference.
COUNTS = _keys("""realbugcount bug bugs bugcount bugscount bugcnt numbugs nbugs numberofbugs defect defects
    defectcount numdefects ndefects numberofdefects fault faults faultcount numfaults post errorcount""")
FLAGS = _keys("""realbug defective isdefective buggy isbuggy isbug isdefect hasbug hasbugs hasdefect hasdefects
    containsbug faulty isfaulty defectprone faultprone problems""")
VAGUE_LABELS = _keys("""truth groundtruth ytrue ytest truelabel actual actuallabel observed obs label labels
    target y outcome class""")
HEURISTIC_LABELS = ["heubugcount", "heubug"]
LABEL = COUNTS + FLAGS + VAGUE_LABELS + HEURISTIC_LABELS
SIZE = _keys("""loc loctotal totalloc countlinecode sloc nloc ncloc linesofcode numberoflinesofcode tloc totallines
    codelines size lines churn""")
CHURN = ["la", "ld"]  # lines added and deleted, whose sum is a commit's size
MODULE = _keys("""module moduleid modulename file filename filepath path class classname name longname function
    method commit commitid commithash hash sha transactionid id""")
PROJECT = _keys("project testproject projectname repo repository system product dataset datasetname")
VERSION = _keys("version release releasename testrelease tag")
DATE = _keys("""date releasedate released releasedon releasedat commitdate committerdate authordate committedat
    createdat timestamp authordateunixtimestamp datetime committime time""")
LABEL_KNOWN = _keys("""known knowndate knownat knownon dateknown daystofirstfix daystofix daysuntilfix firstfixdate
    fixdate fixedat fixeddate fixedon bugfixdate fixtimestamp fixcommitdate""")
FILE = _keys("file filename filepath path")
SCORE = _keys("""score scores probability prob proba yscore yprob yproba prediction ypred predicted pred risk
    logit logits value""")
MODEL = _keys("model modelname technique classifier clf learner estimator algorithm method approach variable")
SEED = _keys("seed randomstate randomseed run repetition repeat rep")
FOLD = _keys("fold resample")
ROW_NUMBER = _keys(
    "index idx row rowindex rownum rownumber rowid rowids inst level0 sno column1 no nr n x v1"
)
BOOKKEEPING = {*MODULE, *PROJECT, *VERSION, *DATE, *SEED, *FOLD, "package"} - {"time"}
KNOWN = {*LABEL, *SIZE, *SCORE, *MODEL, *BOOKKEEPING, *ROW_NUMBER} - {"no", "nr", "n", "x", "v1"}

PREDICTION_WORDS = set(_keys("pred predict predicted prediction prob proba probability logit"))
TRUTH_WORDS = set(_keys("actual true truth real observed"))
PERIOD_WORDS = set(_keys("period year month quarter week sprint iteration timeperiod bucket"))
_DEFECT_WORDS = set(
    _keys("bug bugs buggy defect defects defective fault faults faulty failures crashes post")
)
_PAST_WORDS = {"until", "prior", "previous", "prev", "pre", "past", "before", "last", "historical", "history"}
_ESTIMATE_WORDS = {"halstead", "warnings"}  # as in halstead_bugs, which is computed from the code


def is_about_defects(name: str) -> bool:
    """Whether a column may give the label away. Counts of earlier defects are ordinary metrics."""
    parts = words(name)
    return key(name) in (*LABEL, "errordensity") or bool(
        parts & _DEFECT_WORDS and not parts & (_PAST_WORDS | _ESTIMATE_WORDS)
    )


def is_bookkeeping(name: str) -> bool:
    """Whether a column identifies, numbers or dates its rows."""
    unnamed = re.fullmatch(r"(unnamed\d+)?", key(name))
    return bool(unnamed or key(name) in BOOKKEEPING or words(name) & {"id", "date", "timestamp"})


def is_about_the_truth(name: str) -> bool:
    """Whether a name that is on no list, such as actualBugLabel, still speaks of the label."""
    parts = words(name)
    is_label = parts & TRUTH_WORDS and parts & {*_DEFECT_WORDS, "label", "class", "ground", "value"}
    return bool(is_label or parts & _DEFECT_WORDS and "label" in parts) and not parts & PREDICTION_WORDS
