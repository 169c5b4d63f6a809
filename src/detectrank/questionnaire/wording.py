"""The metrics and the preset scenarios, in words for someone who is no statistician."""

from typing import NamedTuple


class Words(NamedTuple):
    gist: str  # short enough to stand beside the name in every question
    detail: str = ""


METRIC_WORDS = {
    "recall": Words(
        "Catches the real problems",
        "Of all the real problems, how many does the tool find? If there are 100 and it finds 80, "
        "its recall is 80%. False alarms make no difference to it.",
    ),
    "precision": Words(
        "Its alarms are real",
        "Of all the alarms, how many are real problems? If it raises 100 and 60 are real, its "
        "precision is 60%. Missed problems make no difference to it.",
    ),
    "f1": Words(
        "Catches many, and its alarms are real",
        "Recall and precision in one figure. It is high only when the tool finds most problems "
        "and most of its alarms are real.",
    ),
    "informedness": Words(
        "Tells unsafe from safe",
        "How much more often does it flag a real problem than something safe? Flagging 80% of "
        "problems and 10% of safe cases scores 70%. Flagging everything scores 0.",
    ),
    "markedness": Words(
        "Its yes and its no can be trusted",
        "How much more likely is a real problem where the tool raises an alarm than where it "
        "stays quiet? It is high when you can act on either without checking.",
    ),
    "specificity": Words(
        "Leaves safe things alone", "Of all the safe cases, on how many does the tool stay quiet?"
    ),
    "npv": Words(
        "Its silence can be trusted", "Of the cases where it stays quiet, how many are really safe?"
    ),
    "accuracy": Words(
        "Is right most of the time",
        "Of all cases, how many does it get right? Where problems are rare, a tool that never "
        "raises an alarm does well on this.",
    ),
    "mcc": Words(
        "Its verdicts track the truth",
        "The correlation between what the tool says and what is so. Guessing scores 0.",
    ),
    "cid": Words(
        "Removes doubt", "How much of your doubt about a case is gone once the tool has spoken?"
    ),
}

_FPR = Words(
    "Rarely flags what is safe",
    "The false-positive rate: of all the safe cases, on how many does the tool raise an alarm? "
    "Flagging 5 of 100 gives 5%. Lower is better, and missed problems make no difference to it.",
)
_AUC = Words(
    "Scores real problems above safe cases",
    "The area under the ROC curve. Take one real problem and one safe case: how often does the "
    "tool find the problem more suspicious? Always gives 1, and guessing gives 0.5.",
)

# Unlike the words above, these are no part of a draft's name in the browser.
FURTHER_METRICS = {
    "fpr": _FPR,
    "auc": _AUC,
    "f2": Words(
        "Catches many, even with some false alarms",
        "Recall and precision in one figure, in which recall matters twice as much.",
    ),
    "f0_5": Words(
        "Its alarms are real, even if it misses some",
        "Recall and precision in one figure, in which precision matters twice as much.",
    ),
    "timeliness": Words(
        "Raises the alarm early",
        "How much of an incident is still to come at the first alarm? An alarm at its very start "
        "scores 100%, and a missed incident scores 0.",
    ),
    "misclassification": Words(
        "Is seldom wrong", "Of all cases, how many does it get wrong? Lower is better."
    ),
    "average_precision": Words(
        "Puts real problems at the top of its list",
        "Read its alarms from the most suspicious down. At each real problem, what share of those "
        "read so far were real? This is the average of those shares.",
    ),
    "eer": Words(
        "Makes few mistakes of either kind",
        "The equal error rate. Set the tool so that it misses the same share of problems as it "
        "flags of safe cases: how large is that share? Lower is better.",
    ),
}

STORIES = {
    "business-critical": "One missed problem could do grave harm, as in banking or medical "
    "systems. There are enough people to look into every alarm, false ones too.",
    "heightened-critical": "The system is important, and you want to find as many problems as "
    "you can. But the team cannot afford to drown in false alarms.",
    "best-effort": "The budget is limited. You want to find a good share of the problems "
    "without spending much of it on false alarms.",
    "minimum-effort": "There is hardly any time for security work. You can live with missed "
    "problems, but every alarm must be worth the time it takes.",
}

FAMILIARITY_WORDS = ("New to me", "Heard of it", "Know it a bit", "Have used it", "Use it often")

STRENGTHS = {
    "1-5": {2: "a little", 3: "clearly", 4: "strongly", 5: "hugely"},
    "1-9": {3: "a little", 5: "clearly", 7: "strongly", 9: "hugely"},
}
