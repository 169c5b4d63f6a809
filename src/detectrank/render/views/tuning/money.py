"""A tuning in money: what each tool costs in all, and up to what price it is worth buying."""

from collections.abc import Iterator

from detectrank.model.tuning import Point, PricedCombination, TunedTool, Tuning
from detectrank.render.document import DASH, Record, Section, Table, Text, series
from detectrank.render.numbers import amount
from detectrank.render.views.tuning.sentences import achievement, with_interval
from detectrank.render.views.tuning.settings import best_first, setting_of, without_tool
from detectrank.render.words import setting_words, shown_names, with_setting


def in_money(result: Tuning) -> Section:
    names = shown_names(result.tools)
    priced = [(t, t.best) for t in best_first(result) if t.best and t.price is not None]
    rows = [
        [names[t.name], setting_of(t, best) or DASH, amount(t.price), _total(best), _break_even(t)]
        for t, best in priced
    ]
    if rows and (combination := result.combination):
        price = sum(_tool(result, member.tool).price or 0 for member in combination.members)
        together = " + ".join(names[member.tool] for member in combination.members)
        rows.append([together, "best combination", amount(price), _total(combination.point), DASH])
    rows += [
        ["(no tool)", end.setting or "", "0", _total(end), DASH] for end in without_tool(result)
    ]
    table = Table(["Tool", "Setting", "Price", "Total cost", "Breaks even at"], rows, left=(0, 1))
    terms = (
        "A total includes the price. A tool breaks even with the best other option that is free."
    )
    return Section("In money", [table, Text(terms, "note")] if priced else [])


def worth_it(result: Tuning) -> Iterator[Text]:
    """Yield any cheaper set of tools, and whether the best that is sold is worth its price."""
    together = list(_together(result, result.combination)) if result.combination else []
    yield from together
    alone = "On its own, " if together else ""
    sold = [tool for tool in best_first(result) if tool.price]
    if sold and (even := (tool := sold[0]).break_even):
        names = shown_names(result.tools)
        name, against = names[tool.name], names[even.against] if even.against else "using no tool"
        if even.price <= 0:
            yield Text(f"{alone}{name} would cost no less than {against}, even for free.")
        else:
            low, high = even.interval or (even.price, even.price)
            price = tool.price or 0
            verdict = "is worth" if price < even.price else "is not worth"
            verdict = verdict.replace("is", "is probably") if low < price < high else verdict
            yield Text(
                f"{alone}{name} {verdict} its price of {amount(price)}: it breaks even with "
                f"{against} at {with_interval(even.price, even.interval)}."
            )


def record(tool: TunedTool) -> Record:
    own: Record = {} if tool.rules_off is None else {"rules_off": " ".join(tool.rules_off)}
    if tool.break_even:
        own |= {"price": tool.price, "break_even": tool.break_even.price}
    return own


def _together(result: Tuning, combination: PricedCombination) -> Iterator[Text]:
    """Yield a combination that costs less than any one option, also on unseen cases."""
    alone = [*(tool.best for tool in result.tools if tool.best), *without_tool(result)]
    least = min(point.total_cost or 0 for point in alone)
    totals = (each.total_cost or 0 for each in (combination.point, combination.held_out) if each)
    if max(totals) >= least:
        return
    names, members = shown_names(result.tools), []
    for member in combination.members:
        tool = _tool(result, member.tool)
        setting = setting_words(member.setting, member.threshold, tool.lower_is_suspicious)
        members.append(with_setting(names[tool.name], "" if tool.yes_or_no else setting))
    said = f"Cheaper still: running {series(members)} {achievement(result, combination.point)}."
    yield Text(said, "lead")


def _tool(result: Tuning, name: str) -> TunedTool:
    return next(tool for tool in result.tools if tool.name == name)


def _total(point: Point) -> str:
    return with_interval(point.total_cost, point.intervals.get("total_cost"))


def _break_even(tool: TunedTool) -> str:
    if not (even := tool.break_even) or (even.interval or [even.price])[-1] <= 0:
        return "no price"
    return with_interval(even.price, even.interval)
