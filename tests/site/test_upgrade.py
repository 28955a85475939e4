"""The head of the upgrade view, in a real browser."""

import tfrepro
from tests.support.sandbox import CHECKOUT


def test_it_leads_with_what_compare_leads_with(visit, real_site, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    page = visit(f"{(real_site / 'upgrade.html').as_uri()}?from=2.15&to=2.16&variants=1")
    shown = page.eval_on_selector_all(
        "#hurts a", "all => all.map(a => [a.dataset.severity, a.dataset.kind, a.textContent])"
    )
    hurts = tfrepro.compare("2.15", "2.16", variants=True).hurts
    assert shown == [[hurt.severity, hurt.kind, hurt.subject] for hurt in hurts]
    assert page.locator("main h2").first.inner_text() == "What will hurt most"
    assert hurts[0].summary in page.inner_text("#hurts")

    page.select_option("[name=to]", "2.15")
    assert page.inner_text("#hurts") == ""
