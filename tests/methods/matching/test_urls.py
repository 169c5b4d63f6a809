import csv
import io
import random
import string

import pytest

import detectrank
from detectrank import InputError
from detectrank.model.urls import shown_url
from tests.scanning import fates, flagged, score


@pytest.fixture
def scored(write):
    """Score findings against cases. Each is "URL" or "URL PARAMETER", and a case is its own id."""

    def scored(cases, findings, **options):
        def rows(given):
            return [(each, *each.partition(" ")[::2]) for each in given]

        key = "".join(f"{name},{url},{p},89,true\n" for name, url, p in rows(cases))
        report = "".join(f"{url},{p},89\n" for _, url, p in rows(findings))
        return score(
            write("r.csv", f"url,parameter,cwe\n{report}"),
            write("key.csv", f"id,url,parameter,cwe,vulnerable\n{key}"),
            **options,
        )

    return scored


TOKEN, OTHER_TOKEN = "5f3c9a7e1b2d4c6f8a0e", "0e9d7b5c3a1f2e5f3c9a"


@pytest.mark.parametrize(
    ("cases", "finding", "expected"),
    [
        (["/#/login id", "/#/search id", "/ id"], "http://h.test/#/search?id=1 id", 1),
        (["/#/login", "/#/search"], "http://h.test#!/search/", 1),
        (["/#/login id"], "http://h.test/#/search id", None),
        (["/app#login", "/app#search"], "/app#search", 1),
        (["/help"], "/help#top", 0),
        (["/?page=login id", "/?page=cart id"], "/?id=1&page=cart id", 1),
        (["/?page=login id", "/?page=cart id"], "/?page=admin&id=1 id", None),
        (["/?page=login id"], "/?page=admin&id=1 id", None),
        (["/?page=login id", "/ id"], "/?page=admin id", None),
        (["/?page=login id", "/ id"], "/?id=3 id", 1),
        (["/?x=login user", "/?x=cart id"], "/?x=admin id", None),
        (["/?p=1 a", "/?p=2 b"], "/?p=2 a", None),
        (["/?page=cart id", "/?page=cart&do=add id"], "/?do=add&page=cart id", 1),
        (["/ id"], "/?page=admin id", 0),
        (["/?page=home page", "/?page=login id"], "/?page=../../etc/passwd page", 0),
        (["/ page", "/?page=login id"], "/?page=login page", 0),
        (["/item?id=1&sort=asc&page=1 id"], "/item?id=2&sort=desc&page=2 id", 0),
        (["/?page=login user", "/?page=cart id"], "/ id", 1),
        (["/?page=login id", "/?page=cart id"], "/ id", None),
        (["/item?id=1 id", "/item?id=2 id"], "/item?id=2 id", 1),
        (["/item?id=1 id", "/item?id=2 id"], "/item?id=3 id", None),
        ([f"/doc/{TOKEN}", f"/doc/{OTHER_TOKEN}"], f"/doc/{OTHER_TOKEN}", 1),
        ([f"/doc/{TOKEN}"], f"/doc/{OTHER_TOKEN}", None),
        (["/doc/*"], f"/doc/{TOKEN}", 0),
    ],
)
def test_routes_are_different_cases(scored, cases, finding, expected):
    result = scored(cases, [finding], accept_unmatched=True)
    assert flagged(result) == ([] if expected is None else [cases[expected]])


@pytest.mark.parametrize(
    ("cases", "findings", "expected"),
    [
        (["http://shop.test/a"], ["http://localhost:8080/a"], [0]),
        (
            ["http://shop.test/a", "http://shop.test/b"],
            ["//x", "https://WWW.shop.test:443/a", "http://cdn.test/b"],
            [0],
        ),
        (["http://shop.test/a", "http://api.test/a"], ["http://api.test/a"], [1]),
        (["/a", "/b"], ["http://shop.test/a", "http://cdn.test/lib.js"], [0]),
        (
            ["http://shop.test/a", "http://api.test/a", "http://api.test/b"],
            ["http://x.test/a", "http://x.test/b"],
            [1, 2],
        ),
        (["http://shop.test/a", "http://api.test/b"], ["/a", "/b"], [0, 1]),
        (["http://shop.test/a", "http://shop.test/"], ["http://a.test/a", "http://b.test/"], None),
        (["http://shop.test/a"], ["http://a.test/a", "http://b.test/b"], None),
        (["/a", "/b"], ["http://a.test/a", "http://b.test/b"], None),
        (["http://shop.test/a", "http://api.test/a"], ["http://x.test/a"], None),
        (["http://shop.test/a", "http://api.test/a"], ["/a"], None),
    ],
)
def test_several_hosts_are_matched_or_refused(scored, cases, findings, expected):
    if expected is None:
        with pytest.raises(InputError, match=r"several hosts.*is ambiguous.*Write the key's URLs"):
            scored(cases, findings)
    else:
        assert flagged(scored(cases, findings)) == [cases[index] for index in expected]


@pytest.mark.parametrize("form", ["/?page=p{} id", "/ p{}", "/?id={} id", "http://h{}.test/ id"])
def test_each_of_many_cases_at_one_path_is_flagged_by_its_own_finding(scored, form):
    cases = [form.format(number) for number in range(300)]
    assert flagged(scored(cases, cases[::3])) == cases[::3]


def test_explain_names_the_other_route(scored, tmp_path):
    assert fates(scored(["/?page=login id"], ["/?page=admin id"])) == ["other-route"]
    (tool,) = detectrank.explain(tmp_path / "r.csv", truth=tmp_path / "key.csv").tools
    assert (tool.cases[0].reason, tool.findings[0].finding.location) == (
        "other-route",
        "/?page=admin",
    )


@pytest.mark.parametrize(
    ("findings", "rows"),
    [
        (
            {
                "A": ["h.test/?page=login", "h.test/?page=cart"],
                "B": ["h.test/?page=help", "api.test/"],
            },
            {
                "api.test/": "B",
                "h.test/?page=cart": "A",
                "h.test/?page=help": "B",
                "h.test/?page=login": "A",
            },
        ),
        (
            {"A": ["a.test/#/x?id=1", "a.test/#/y"], "B": ["b.test:8080/#/x?id=2&token=abc"]},
            {"a.test/#/x": "A + B", "a.test/#/y": "A"},
        ),
        (
            {"A": ["h.test/?go=in&lang=en", "h.test/?go=out&lang=fr"], "B": ["h.test/?go=in"]},
            {"h.test/?go=in": "A + B", "h.test/?go=out": "A"},
        ),
        ({"A": [f"h.test/r/{TOKEN}"], "B": [f"h.test/r/{OTHER_TOKEN}"]}, {"h.test/r/*": "A + B"}),
    ],
)
def test_a_draft_has_a_row_for_each_route_and_host_and_its_tools_flag_those(
    cli, write, findings, rows
):
    lines = [f"{tool},http://{url},id,89\n" for tool, urls in findings.items() for url in urls]
    report = write("r.csv", "tool,url,parameter,cwe\n" + "".join(lines))
    draft = cli("key", "draft", report).out
    drafted = list(csv.DictReader(io.StringIO(draft)))
    assert {row["url"].removeprefix("http://"): row["found_by"] for row in drafted} == rows
    result = score(report, write("key.csv", draft.replace("CWE-89,,", "CWE-89,true,")))
    for index, tool in enumerate(findings):
        assert flagged(result, index) == [row["id"] for row in drafted if tool in row["found_by"]]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        *(
            (f"https://admin:{password}@shop.test/a", "https://shop.test/a")
            for password in ("x/y", "x#y", "x?y", "12/y", "/y", "x@y/z", "x/y@z")
        ),
        ("https://me@mail.test:x/y@shop:8080/a", "https://shop:8080/a"),
        ("admin:x/y@shop.test/a", "shop.test/a"),
        ("https://admin:x/y@shop/a", "https://shop/a"),
        ("https://u:p@shop.test/a?to=me@mail.test", "https://shop.test/a"),
        (
            "https://chat.test/services/T0/B0/Zq8xK2mP9vLr4TnW7bYc3HdF",
            "https://chat.test/services/T0/B0/*",
        ),
        ("/i/123e4567-e89b-12d3-a456-426614174000/edit", "/i/*/edit"),
        ("/bot123456:AAHfiqksKZWmoPsdjkwhe/send", "/*/send"),
        ("/token/LETMEINNOW", "/token/*"),
        ("/#/access_token=opensesame", "/#/access_token=*"),
        (f"/#/reset/{TOKEN}?key=x", "/#/reset/*"),
        (f"/?page={TOKEN}&view=list&q=secret", "/?view=list"),
    ],
)
def test_a_shown_url_has_no_secret(url, shown):
    assert shown_url(url) == shown


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.test:8443/users/me@mail.test",
        "http://app:8080/@alice",
        "http://[::1]:80/a@b.test",
        "/benchmark/sqli-00/BenchmarkTest00008",
        "/SQL-Injection/Case01-InjectionInLogin-String-LoginBypass-With200Errors.jsp",
        "/VulnerableApp/BlindSQLInjectionVulnerability/LEVEL_1",
        "/reset/password",
        "/api/v1/getUserById/2024-01-15-my-post",
    ],
)
def test_an_ordinary_url_is_shown_whole(url):
    assert shown_url(url) == url


@pytest.mark.parametrize(
    "letters",
    [
        string.hexdigits[:16],
        string.ascii_letters + string.digits + "-_",
        string.ascii_lowercase + string.digits,
        string.ascii_lowercase,
        string.ascii_uppercase + "234567",
    ],
)
@pytest.mark.parametrize(("length", "least"), [(12, 285), (16, 297), (32, 300)])
def test_random_tokens_are_hidden(letters, length, least):
    draw = random.Random(1)
    tokens = ["".join(draw.choices(letters, k=length)) for _ in range(300)]
    assert sum(shown_url(f"/a/{token}") == "/a/*" for token in tokens) >= least


def test_an_update_adds_a_row_for_a_new_route_only(write, tmp_path):
    key = write("key.csv", "id,url,parameter,cwe,vulnerable\na,http://h.test/?page=in,id,89,true\n")
    report = "url,parameter,cwe\nhttp://x.test/?page=in,id,89\nhttp://x.test/?page=out,id,89\n"
    assert (
        len(detectrank.update_key(key, write("r.csv", report), out=tmp_path / "new.csv").added) == 1
    )
    assert "http://h.test/?page=out" in (tmp_path / "new.csv").read_text()
