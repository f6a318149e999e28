def solve(variant, page):
    page.get_by_role("link", name="App Sprints").click()
    page.get_by_role("button", name=f"Assignee of {variant.data['item']}").click()
    page.get_by_role("button", name=variant.data["new"]).click()
