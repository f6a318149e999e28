def solve(page):
    for subject in ("Invoice 1182", "Quote for the banners", "Your March invoice"):
        page.get_by_role("list", name="Messages").get_by_text(subject).click()
        page.get_by_role("button", name="Move to").click()
        page.get_by_role("menuitem", name="Invoices").click()
