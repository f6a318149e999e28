def solve(page):
    page.get_by_role("button", name="Status of Dock firmware rollout").click()
    page.get_by_role("button", name="Working on it").click()
