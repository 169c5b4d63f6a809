import pytest

import detectrank
from detectrank.model.evaluation import Counts


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("actual \\ predicted,attack,benign\nattack,6,1\nbenign,2,11\n", {}),
        ("Predicted/Actual,attack,benign\nattack,6,2\nbenign,1,11\n", {}),
        (",Predicted No,Predicted Yes\nActual Yes,1,6\nActual No,11,2\n", {}),
        (",true_0,true_1\npred_0,11,1\npred_1,2,6\n", {}),
        ("y_true,0,1,All\n0,11,2,13\n1,1,6,7\nAll,12,8,20\n", {}),
        ("actual,False,True\nFalse,11,2\nTrue,1,6\n", {}),
        ("True label,blocked,passed\nmalicious,6,1\nlegitimate,2,11\n", {}),
        (",,Predicted,\n,,attack,normal\nActual,attack,6,1\n,normal,2,11\n", {}),
        ("actual\\predicted,-1,1\n-1,6,1\n1,2,11\n", {"positive": -1}),
        ("actual\\predicted,web,sqli\nweb,11,2\nsqli,1,6\n", {"negative": "web"}),
    ],
)
def test_a_matrix_is_read_whichever_way_it_lies(write, text, options):
    (tool,) = detectrank.compare(write("waf.csv", text), intervals=False, **options).tools
    assert (tool.name, tool.counts) == ("waf", Counts(tp=6, fp=2, fn=1, tn=11))
    assert tool.metrics["accuracy"] == 0.85


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",0,1\n0,11,2\n1,1,6\n", "rows of this confusion matrix are actual or predicted"),
        ("actual,actual 0,actual 1\n0,11,2\n1,1,6\n", "are actual or predicted"),
        ("actual\\predicted,web,sqli\nweb,11,2\nsqli,1,6\n", "--positive"),
        ("actual,0,1\n0,0.9,0.1\n1,0.2,0.8\n", "not a whole number"),
        ("actual,0,1\n0,11,2\n1,1,6\n2,1,1\n", "this has 3"),
        ("actual,0,1\n0,11,2\n1,0,0\n", "no attacks"),
    ],
)
def test_an_unclear_matrix_is_refused(cli, write, text, cause):
    assert cause in cli("compare", write("waf.csv", text)).refusal
