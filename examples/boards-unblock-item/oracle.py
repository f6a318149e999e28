def solve(page):
    page.get_by_role("button", name="Status of Dock firmware rollout").click()
    page.get_by_role("button", name="Working on it").click()
    page.get_by_role("button", name="Dock firmware rollout", exact=True).click()
    page.get_by_label("Write an update").fill("The supplier sent a fix.")
    page.get_by_role("button", name="Post update").click()
