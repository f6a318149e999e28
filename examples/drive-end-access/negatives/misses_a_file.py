def solve(variant, page):
    page.get_by_role("button", name="Actions for Budget.csv").click()
    page.get_by_role("menuitem", name="Share").click()
    page.get_by_role("button", name="Remove Ben Ortiz").click()
