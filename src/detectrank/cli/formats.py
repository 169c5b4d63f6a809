"""``detectrank formats``"""

import msgspec

import detectrank


def formats(*, json: bool = False) -> None:
    """List the formats of reports and keys that are read, those of other packages included.

    For example:
      detectrank formats

    Parameters
    ----------
    json
        Print the list as JSON.
    """
    from rich.console import Console

    from detectrank.render.terminal import show
    from detectrank.render.views.formats import document

    if json:
        print(msgspec.json.encode(detectrank.formats()).decode())
    else:
        show(document(detectrank.formats()), Console(), detail=True)
