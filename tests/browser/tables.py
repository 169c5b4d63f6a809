"""Reading the table of a page's control."""


def rows(page, control):
    """Return each row's cells, each as its text and its small print."""
    return page.locator(f"#{control} tbody tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.innerText.trim().split('\\n')))"
    )
