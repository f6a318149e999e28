def solve(page):
    page.keyboard.press("Control+a")
    page.get_by_role("button", name="Move to trash").click()
